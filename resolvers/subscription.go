package resolvers

import (
	"context"
	"time"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/api/fanout"
	"github.com/parley/parley/internal/core/access"
	"github.com/parley/parley/internal/core/service"
	"github.com/parley/parley/internal/domain"
)

// A subscription's resolver runs once for each subscriber. It checks their access and returns a source, whose
// values package fanout then executes once for all subscribers.

func (r subscription) RoomEvents(ctx context.Context, roomID string, after *string) (fanout.Source, error) {
	var args arguments
	room := args.place("roomId", &roomID, domain.TypeRoom)
	if args.err != nil {
		return fanout.Source{}, args.err
	}
	grant, err := r.service.Access.PlaceStream(ctx, room, domain.PlaceRoom)
	if err != nil {
		return fanout.Source{}, err
	}
	return fanout.Source{Log: &fanout.Log{Grant: grant, Room: room, Presenter: presenter{service: r.service, grant: grant}}, After: after}, nil
}

func (r subscription) PostEvents(ctx context.Context, postID string, conversationID, after *string) (fanout.Source, error) {
	var args arguments
	post := args.place("postId", &postID, domain.TypePost)
	only := args.optionalID("conversationId", conversationID, domain.TypeConversation)
	if args.err != nil {
		return fanout.Source{}, args.err
	}
	grant, err := r.service.Access.PlaceStream(ctx, post, domain.PlacePost)
	if err == nil && only != nil {
		err = r.checkConversation(ctx, post, *only)
	}
	if err != nil {
		return fanout.Source{}, err
	}
	events := presenter{service: r.service, grant: grant, onlyRoot: orZero(only).Number}
	return fanout.Source{Log: &fanout.Log{Grant: grant, Presenter: events}, After: after}, nil
}

func (r subscription) SpaceEvents(ctx context.Context, spaceID string, after *string) (fanout.Source, error) {
	var args arguments
	space := args.spaceID(&spaceID)
	if args.err != nil {
		return fanout.Source{}, args.err
	}
	grant, err := r.service.Access.PlaceStream(ctx, space, domain.PlaceSpace)
	log := &fanout.Log{Grant: grant, Presenter: presenter{service: r.service, grant: grant}}
	return fanout.Source{Log: log, After: after}, err
}

func (r subscription) checkConversation(ctx context.Context, post domain.PlaceID, id domain.GlobalID) error {
	if id.Message().Place != post {
		return domain.Invalid("conversationId", "is a conversation of another post")
	}
	found, err := find[*model.Conversation](ctx, r.root, id)
	if err == nil && found == nil {
		return domain.NotFound("conversation")
	}
	return err
}

func (r subscription) ViewerEvents(ctx context.Context, chatID, after *string) (fanout.Source, error) {
	var args arguments
	chat := args.place("chatId", chatID, domain.TypeChat)
	if args.err != nil {
		return fanout.Source{}, args.err
	}
	grant, err := r.service.Access.OwnStream(ctx, chat)
	if err != nil {
		return fanout.Source{}, err
	}
	return fanout.Source{Log: &fanout.Log{Grant: grant, Presenter: presenter{service: r.service, grant: grant, onlyChat: chat}}, After: after}, nil
}

func (r subscription) Reminders(ctx context.Context) (fanout.Source, error) {
	_, err := access.SignedIn(ctx) // The gauge's first reading refuses a user who is erased.
	return fanout.Source{Gauge: reminderGauge{r.service}}, err
}

type reminderGauge struct{ service *service.Service }

func (g reminderGauge) Read(ctx context.Context) (fanout.Reading, error) {
	reminders, cursor, err := g.service.Inboxes.Reminders(ctx)
	return fanout.Reading{Value: reminders, ChangesAfter: cursor}, err
}

func (r subscription) RoomViewerCount(ctx context.Context, roomID string) (fanout.Source, error) {
	var args arguments
	room := args.place("roomId", &roomID, domain.TypeRoom)
	if args.err != nil {
		return fanout.Source{}, args.err
	}
	_, err := r.service.Access.PlaceStream(ctx, room, domain.PlaceRoom)
	return fanout.Source{Gauge: viewerCountGauge{r.service, room}}, err
}

type viewerCountGauge struct {
	service *service.Service
	room    domain.PlaceID
}

func (g viewerCountGauge) Read(ctx context.Context) (fanout.Reading, error) {
	// It goes on counting while the database is away.
	if _, err := g.service.Access.Place(ctx, g.room, domain.PlaceRoom); domain.IsRefusal(err) {
		return fanout.Reading{}, err
	}
	return fanout.Reading{Value: g.service.Presence.Viewers(ctx, []domain.PlaceID{g.room})[g.room], Lasts: time.Second}, nil
}
