package loaders

import (
	"context"
	"maps"
	"slices"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/share"
)

// Node is an object that can be fetched again by its ID.
type Node interface {
	GlobalID() string
}

// finder adds to found the objects that some of the IDs may name.
type finder func(ctx context.Context, ids []domain.GlobalID, found func(Node)) error

// Nodes looks up IDs that a client gave. What is absent, private or of another type than its ID says is nil.
func (l Loaders) Nodes(ctx context.Context, ids []domain.GlobalID) ([]Node, error) {
	byID := make(map[string]Node, len(ids))
	for _, lookUp := range []struct {
		find  finder
		types []domain.Type
	}{
		{l.findMessages, append([]domain.Type{domain.TypeConversation}, domain.MessageTypes...)},
		{l.findPlaces, []domain.Type{domain.TypeRoom, domain.TypeChat}},
		{l.findUsers, []domain.Type{domain.TypeUser}},
		{l.findNotifications, []domain.Type{domain.TypeNotification}},
	} {
		wanted := slices.DeleteFunc(slices.Clone(ids), func(id domain.GlobalID) bool { return !slices.Contains(lookUp.types, id.Type) })
		if len(wanted) == 0 {
			continue
		}
		if err := lookUp.find(ctx, wanted, func(node Node) { byID[node.GlobalID()] = node }); err != nil {
			return nil, err
		}
	}
	nodes := mapped(ids, func(id domain.GlobalID) Node { return byID[id.String()] })
	if slices.Contains(nodes, nil) {
		share.Volatile(ctx)
	}
	return nodes, nil
}

// Find is Nodes for one ID whose type is T's.
func Find[T Node](ctx context.Context, l Loaders, id domain.GlobalID) (node T, err error) {
	nodes, err := l.Nodes(ctx, []domain.GlobalID{id})
	if err == nil {
		node, _ = nodes[0].(T)
	}
	return node, err
}

func (l Loaders) findMessages(ctx context.Context, ids []domain.GlobalID, found func(Node)) error {
	messages, places, err := l.service.Messages(ctx, mapped(ids, domain.GlobalID.Message))
	for _, item := range l.knownPlaces(places).items(messages) {
		found(AsMessage(item))
		if item.IsRoot() {
			found(AsConversation(item))
		}
	}
	return err
}

func (l Loaders) findPlaces(ctx context.Context, ids []domain.GlobalID, found func(Node)) error {
	rows, err := l.service.Places(ctx, mapped(ids, func(id domain.GlobalID) domain.PlaceID { return domain.PlaceID(id.Owner) }))
	places := l.knownPlaces(rows)
	for _, row := range rows {
		switch row.Kind {
		case domain.PlaceRoom:
			found(places.room(row))
		case domain.PlaceChat:
			found(places.chat(row))
		}
	}
	return err
}

func (l Loaders) findUsers(ctx context.Context, ids []domain.GlobalID, found func(Node)) error {
	users, err := l.service.Users(ctx, mapped(ids, func(id domain.GlobalID) domain.UserID { return domain.UserID(id.Owner) }))
	for _, user := range users {
		if !user.Erased {
			found(user)
		}
	}
	return err
}

func (l Loaders) findNotifications(ctx context.Context, ids []domain.GlobalID, found func(Node)) error {
	byNumber, err := l.service.Notifications(ctx, mapped(ids, func(id domain.GlobalID) int64 { return id.Number }))
	if err != nil {
		return err
	}
	withMessage, err := l.notificationsWithMessages(ctx, slices.Collect(maps.Values(byNumber)))
	if err != nil {
		return err
	}
	for _, notification := range byNumber {
		found(withMessage(notification))
	}
	return nil
}
