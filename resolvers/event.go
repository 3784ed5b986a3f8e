package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/loaders"
)

// narrowing keeps a subscription to one conversation or one chat. The zero one keeps everything.
type narrowing struct {
	root int64
	chat domain.PlaceID
}

// presenter turns some events of one stream into the schema's, with their messages as they are now.
type presenter struct {
	only          narrowing
	user          domain.UserID
	places        *loaders.Places
	items         map[domain.MessageID]loaders.Item
	notifications map[int64]*domain.Notification
}

func (r *root) show(ctx context.Context, cursor domain.EventCursor, only narrowing, events []domain.Event) ([]any, error) {
	p, err := r.newPresenter(ctx, cursor.Stream, only, events)
	if err != nil {
		return nil, err
	}
	shown := make([]any, len(events))
	for i, event := range events {
		cursor.Head = event.Seq
		if shown[i], err = p.event(ctx, cursor.String(), event); err != nil {
			return nil, err
		}
	}
	return shown, nil
}

func (r *root) newPresenter(ctx context.Context, stream domain.Stream, only narrowing, events []domain.Event) (p presenter, err error) {
	var messages, places []domain.MessageID
	var notifications []int64
	for _, event := range events {
		messages = append(messages, event.MessageIDs()...)
		if event.Place != 0 {
			places = append(places, domain.MessageID{Place: event.Place})
		}
		if event.Kind == domain.EventNotificationAdded {
			notifications = append(notifications, event.Seq)
		}
	}
	p.only, p.places = only, r.load.Places(domain.PlacesOf(places)...)
	if p.user, _ = stream.User(); len(notifications) > 0 {
		if p.notifications, err = r.service.Notifications(ctx, notifications); err != nil {
			return p, err
		}
	}
	p.items, err = p.places.Messages(ctx, messages)
	return p, err
}

// concernsChat is true too of a marking of many notifications, which may lower the chat's unread count.
func concernsChat(event domain.Event, chat domain.PlaceID) bool {
	marksAny := event.Kind == domain.EventNotificationsRead && event.Place == 0
	return event.Place == chat || marksAny && (event.Reminder == "" || event.Reminder == domain.RemindMessage)
}

// event returns nil for one that the subscription leaves out.
func (p presenter) event(ctx context.Context, cursor string, event domain.Event) (model.Event, error) {
	var items []loaders.Item
	for _, id := range event.MessageIDs() {
		if item := p.items[id]; item.Message != nil && (p.only.root == 0 || item.Root == p.only.root) {
			items = append(items, item)
		}
	}
	needsMessage := p.only.root != 0 || len(event.Messages) > 0
	if needsMessage && len(items) == 0 || p.only.chat != 0 && !concernsChat(event, p.only.chat) {
		return nil, nil
	}
	switch event.Kind {
	case domain.EventMessageAdded:
		return p.added(ctx, cursor, event, items[0])
	case domain.EventMessageUpdated:
		return &model.MessageUpdated{Cursor: cursor, Message: loaders.AsMessage(items[0])}, nil
	case domain.EventMessagesDeleted:
		return p.deleted(cursor, event, items), nil
	case domain.EventPlaceUpdated:
		place, err := p.places.Node(ctx, event.Place)
		return &model.PlaceUpdated{Cursor: cursor, Place: place}, err
	case domain.EventNotificationAdded:
		return p.notified(cursor, event, items[0]), nil
	case domain.EventNotificationsRead:
		return p.read(ctx, cursor, event)
	case domain.EventNotificationsRemoved:
		return &model.NotificationsRemoved{Cursor: cursor, Ids: p.notificationIDs(event.Notifications)}, nil
	default:
		// A node that is still to be upgraded cannot show it, and must not pass over it in silence.
		return nil, domain.ErrCursorExpired
	}
}

func (p presenter) added(ctx context.Context, cursor string, event domain.Event, item loaders.Item) (model.Event, error) {
	switch item.Kind {
	case domain.MessageComment:
		return &model.CommentAdded{Cursor: cursor, Edge: loaders.EdgeOf(item, loaders.AsComment)}, nil
	case domain.MessageDirect:
		chat, err := p.places.Chat(ctx, item.Place)
		if err != nil {
			return nil, err
		}
		return &model.DirectMessageAdded{Cursor: cursor, Edge: loaders.EdgeOf(item, loaders.AsDirectMessage), ChatEdge: chat.EdgeAt(ctx, item.CreatedAt)}, nil
	}
	added := &model.ReplyAdded{Cursor: cursor, Edge: loaders.EdgeOf(item, loaders.AsReply)}
	if event.Opens {
		opened, err := added.Edge.Node.Conversation(ctx)
		if err != nil {
			return nil, err
		}
		added.ConversationEdge = opened.Edge()
	}
	return added, nil
}

func (p presenter) deleted(cursor string, event domain.Event, items []loaders.Item) model.Event {
	deleted := &model.MessagesDeleted{Cursor: cursor}
	for _, item := range items {
		deleted.Ids, deleted.Messages = append(deleted.Ids, item.GlobalID()), append(deleted.Messages, loaders.AsMessage(item))
	}
	for _, root := range event.Emptied {
		if p.only.root == 0 || root == p.only.root {
			deleted.ConversationIds = append(deleted.ConversationIds, domain.MessageID{Place: event.Place, Number: root}.As(domain.TypeConversation))
		}
	}
	return deleted
}

// notified shows a notification that has since been removed as it first was: a later event removes it.
func (p presenter) notified(cursor string, event domain.Event, item loaders.Item) model.Event {
	stored := p.notifications[event.Seq]
	if stored == nil {
		stored = &domain.Notification{UserID: p.user, Number: event.Seq, Kind: event.Reminder, Place: item.Place, MessageNumber: item.Number}
	}
	notification := &loaders.Notification{Notification: stored, Message: loaders.AsMessage(item)}
	return &model.NotificationAdded{Cursor: cursor, Edge: notification.Edge()}
}

func (p presenter) read(ctx context.Context, cursor string, event domain.Event) (_ model.Event, err error) {
	read := &model.NotificationsRead{Cursor: cursor, Kind: orNil(event.Reminder), Ids: p.notificationIDs(event.Notifications)}
	through := domain.NotificationGlobalID(p.user, event.Through)
	if event.Place != 0 {
		through = domain.MessageID{Place: event.Place, Number: event.Through}.As(domain.TypeDirectMessage)
		read.Chat, err = p.places.Chat(ctx, event.Place)
	}
	if event.Through != 0 {
		read.Through = &through
	}
	return read, err
}

func (p presenter) notificationIDs(numbers []int64) (ids []string) {
	for _, number := range numbers {
		ids = append(ids, domain.NotificationGlobalID(p.user, number))
	}
	return ids
}
