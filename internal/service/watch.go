package service

import (
	"context"
	"iter"
	"time"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
)

const viewerCountInterval = time.Second

// Watch is leave to read a stream.
type Watch struct {
	// Head is where the stream stood when the watch began, and After is where the watcher does.
	Head  domain.EventCursor
	After int64
}

// WatchPlace starts after a cursor or, without one, now.
func (s *Service) WatchPlace(ctx context.Context, id domain.PlaceID, kind domain.PlaceKind, after *string) (Watch, error) {
	place, err := s.place(ctx, id, kind)
	if err != nil {
		return Watch{}, err
	}
	return s.watch(domain.EventCursor{Stream: id.Stream(), Version: place.Version}, after)
}

// WatchViewer is WatchPlace for the viewer's own stream. A chat, if given, must be theirs.
func (s *Service) WatchViewer(ctx context.Context, chat domain.PlaceID, after *string) (Watch, error) {
	viewer, inbox, err := s.member(ctx)
	if err == nil && chat != 0 {
		_, err = s.place(ctx, chat, domain.PlaceChat)
	}
	if err != nil {
		return Watch{}, err
	}
	return s.watch(domain.EventCursor{Stream: viewer.ID.Stream(), Version: inbox.Version}, after)
}

func (s *Service) watch(head domain.EventCursor, after *string) (Watch, error) {
	s.hub.Hurry(head)
	if orEmpty(after) == "" {
		return Watch{Head: head, After: head.Head}, nil
	}
	cursor, err := domain.ParseEventCursor(*after, head.Stream)
	if err == nil && !head.Covers(cursor.Version) {
		err = domain.ErrCursorExpired
	}
	return Watch{Head: head, After: cursor.Head}, err
}

// Follow yields the events of a watched stream as they are committed.
func (s *Service) Follow(ctx context.Context, cursor domain.EventCursor) iter.Seq2[domain.Span, error] {
	return s.hub.Follow(ctx, cursor)
}

// Replay reads past events of a watched stream.
func (s *Service) Replay(ctx context.Context, stream domain.Stream, after, through int64) (domain.Span, error) {
	s.metrics.StreamReplays.Inc()
	return s.db.Span(share.Covered(ctx), stream, after, through)
}

// FollowReminders yields the viewer's reminders now, and after each change to their stream.
func (s *Service) FollowReminders(ctx context.Context) iter.Seq2[[]*domain.Reminder, error] {
	return func(yield func([]*domain.Reminder, error) bool) {
		watch, err := s.WatchViewer(ctx, 0, nil)
		if err != nil {
			yield(nil, err)
			return
		}
		if !yield(s.Reminders(ctx)) {
			return
		}
		for _, err := range s.Follow(ctx, watch.Head) {
			if err != nil {
				// Counts need no cursor, so even a new epoch only means starting again.
				yield(nil, domain.Unavailable(err))
				return
			}
			if !yield(s.Reminders(ctx)) {
				return
			}
		}
	}
}

// FollowViewerCount yields a watched room's viewer count once a second.
func (s *Service) FollowViewerCount(ctx context.Context, room domain.PlaceID) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for yield(s.ViewerCounts(ctx, []domain.PlaceID{room})[room], nil) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(viewerCountInterval):
			}
		}
	}
}
