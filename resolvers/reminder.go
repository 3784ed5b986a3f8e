package resolvers

import (
	"context"

	"github.com/parley/parley/graph/model"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/service"
	"github.com/parley/parley/loaders"
)

func (r viewer) Reminders(ctx context.Context, _ *domain.Viewer) ([]*domain.Reminder, error) {
	return r.service.Reminders(ctx)
}

func (r viewer) Notifications(ctx context.Context, of *domain.Viewer, first *int, after *string, kind *domain.ReminderKind) (*loaders.NotificationConnection, error) {
	w, err := paged(first, after, nil, nil).Window(loaders.NotificationCursors(of.ID), true)
	if err != nil {
		return nil, err
	}
	return r.load.Notifications(ctx, orZero(kind), w)
}

func (r mutation) MarkRemindersRead(ctx context.Context, input model.MarkRemindersReadInput) (*model.MarkRemindersReadPayload, error) {
	var args arguments
	marks := service.ReadMarks{
		IDs:     args.ids("ids", input.Ids, domain.TypeNotification),
		Kind:    orZero(input.Kind),
		Through: args.optionalID("through", input.Through, domain.TypeNotification),
	}
	if args.err != nil {
		return nil, args.err
	}
	if err := r.service.MarkRemindersRead(ctx, marks); err != nil {
		return nil, err
	}
	reminders, err := r.service.Reminders(ctx)
	return &model.MarkRemindersReadPayload{Reminders: reminders}, err
}
