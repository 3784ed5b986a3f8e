package resolvers

import (
	"context"
	"iter"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/feed"
	"github.com/parley/parley/internal/service"
	"github.com/parley/parley/loaders"
)

func (r subscription) RoomEvents(ctx context.Context, roomID string, after *string) (<-chan model.Event, error) {
	return feed.Offer[model.Event](ctx, func() (feed.Source, error) {
		id, watch, err := r.watchRoom(ctx, roomID, feed.After(ctx, after))
		log := r.log(watch, narrowing{})
		log.Room = id
		return log, err
	})
}

func (r subscription) RoomViewerCount(ctx context.Context, roomID string) (<-chan int, error) {
	return feed.Offer[int](ctx, func() (feed.Source, error) {
		id, _, err := r.watchRoom(ctx, roomID, nil)
		return feed.Gauge[int](func(ctx context.Context) iter.Seq2[int, error] { return r.service.FollowViewerCount(ctx, id) }), err
	})
}

func (r subscription) watchRoom(ctx context.Context, roomID string, after *string) (domain.PlaceID, service.Watch, error) {
	var args arguments
	id := args.place("roomId", &roomID, domain.TypeRoom)
	if args.err != nil {
		return 0, service.Watch{}, args.err
	}
	watch, err := r.service.WatchPlace(ctx, id, domain.PlaceRoom, after)
	return id, watch, err
}

func (r subscription) PostEvents(ctx context.Context, postID string, conversationID, after *string) (<-chan model.Event, error) {
	return feed.Offer[model.Event](ctx, func() (feed.Source, error) {
		var args arguments
		id := args.place("postId", &postID, domain.TypePost)
		only := args.optionalID("conversationId", conversationID, domain.TypeConversation)
		if args.err != nil {
			return nil, args.err
		}
		watch, err := r.service.WatchPlace(ctx, id, domain.PlacePost, feed.After(ctx, after))
		if err != nil || only == nil {
			return r.log(watch, narrowing{}), err
		}
		return r.log(watch, narrowing{root: only.Number}), r.checkConversation(ctx, id, *only)
	})
}

func (r subscription) checkConversation(ctx context.Context, post domain.PlaceID, id domain.GlobalID) error {
	if id.Message().Place != post {
		return domain.Invalid("conversationId", "is a conversation of another post")
	}
	found, err := loaders.Find[*loaders.Conversation](ctx, r.load, id)
	if err == nil && found == nil {
		return domain.NotFound("conversation")
	}
	return err
}

func (r subscription) ViewerEvents(ctx context.Context, chatID, after *string) (<-chan model.Event, error) {
	return feed.Offer[model.Event](ctx, func() (feed.Source, error) {
		var args arguments
		only := args.place("chatId", chatID, domain.TypeChat)
		if args.err != nil {
			return nil, args.err
		}
		watch, err := r.service.WatchViewer(ctx, only, feed.After(ctx, after))
		return r.log(watch, narrowing{chat: only}), err
	})
}

func (r subscription) Reminders(ctx context.Context) (<-chan []*domain.Reminder, error) {
	return feed.Offer[[]*domain.Reminder](ctx, func() (feed.Source, error) {
		_, err := r.service.WatchViewer(ctx, 0, nil)
		return feed.Gauge[[]*domain.Reminder](r.service.FollowReminders), err
	})
}

func (r subscription) log(watch service.Watch, only narrowing) *feed.Log {
	return &feed.Log{
		Head: watch.Head, After: watch.After, Follow: r.service.Follow, Replay: r.service.Replay,
		Show: func(ctx context.Context, events []domain.Event) ([]any, error) {
			return r.show(ctx, watch.Head, only, events)
		},
	}
}
