package loaders

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// transcribe words a post and the first replies of one of its lists.
func transcribe(ctx context.Context, post *Post, list List, first int, timeZone string, locale domain.Locale) ([]string, error) {
	if err := domain.CheckCount("first", first, domain.MaxTranscriptReplies); err != nil {
		return nil, err
	}
	zone, err := domain.LoadZone(timeZone)
	if err != nil {
		return nil, err
	}
	page, err := list.Page(ctx, domain.Oldest(first))
	if err != nil {
		return nil, err
	}
	transcriber := domain.Transcriber{Locale: locale, Zone: zone, Users: map[domain.UserID]*domain.User{}}
	if err := introduce(ctx, transcriber, post.Item); err != nil {
		return nil, err
	}
	entries := []string{transcriber.Entry(post.Message, nil)}
	for _, reply := range page.Items() {
		parent, err := AsReply(reply).parent(ctx)
		if err != nil {
			return nil, err
		}
		if err := introduce(ctx, transcriber, reply, parent); err != nil {
			return nil, err
		}
		entries = append(entries, transcriber.Entry(reply.Message, parent.Message))
	}
	return entries, nil
}

func introduce(ctx context.Context, transcriber domain.Transcriber, items ...Item) (err error) {
	for _, item := range items {
		if transcriber.Users[item.VisibleAuthor()], err = item.Author(ctx); err != nil {
			return err
		}
	}
	return nil
}
