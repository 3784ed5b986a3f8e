package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// Post is both a message and a place.
type Post struct {
	Item
	place
}

// PostCursors are those of the list of all posts.
var PostCursors = domain.Cursors{Kind: domain.CursorPosts}

// AsPost needs an item of that kind, as do the functions like it.
func AsPost(item Item) *Post { return &Post{Item: item, place: item.in()} }

// Posts lists all posts.
func (l Loaders) Posts(ctx context.Context, w domain.Window) (*PostConnection, error) {
	page, places, err := l.placePage(ctx, domain.PlacePost, w)
	if err != nil {
		return nil, err
	}
	posts, err := places.posts(ctx)
	if err != nil {
		return nil, err
	}
	connection := Connect(page, PostCursors, func(row *domain.Place) *Post { return AsPost(posts[domain.MessageID{Place: row.ID}]) })
	connection.count = func(ctx context.Context) (int, error) { return l.service.PlaceCount(ctx, domain.PlacePost) }
	return connection, nil
}

func (s *Places) posts(ctx context.Context) (map[domain.MessageID]Item, error) {
	return once(&s.memo, "posts", func() (map[domain.MessageID]Item, error) {
		return s.Messages(ctx, mapped(s.ids, func(id domain.PlaceID) domain.MessageID { return domain.MessageID{Place: id} }))
	})
}

func (s *Places) post(ctx context.Context, id domain.PlaceID) (*Post, error) {
	posts, err := s.posts(ctx)
	if err != nil {
		return nil, err
	}
	return AsPost(posts[domain.MessageID{Place: id}]), nil
}

// Edge returns the post's edge among all posts, or nil if it is not among them.
func (p *Post) Edge(ctx context.Context) (*PostEdge, error) {
	if p.IsDeleted {
		return nil, nil
	}
	// Only a post without an author can be unlisted.
	if p.Message.Author == 0 {
		if row, err := p.load(ctx); err != nil || row.Unlisted {
			return nil, err
		}
	}
	return &PostEdge{Node: p, cursors: PostCursors, position: domain.Position{Major: int64(p.CreatedAt), Minor: int64(p.id)}}, nil
}

func (p *Post) PinnedReply(ctx context.Context) (*Reply, error) {
	pinned, err := p.pinned(ctx)
	if pinned.Message == nil {
		return nil, err
	}
	return AsReply(pinned), nil
}

func (p *Post) Transcript(ctx context.Context, first int, timeZone string, locale domain.Locale) ([]string, error) {
	return transcribe(ctx, p, p.List(domain.AllMessages), first, timeZone, locale)
}
