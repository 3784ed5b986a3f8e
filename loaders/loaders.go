// Package loaders binds GraphQL's objects to Parley's data, and loads their relations in batches.
//
// Objects that were read together stay siblings. The first to be asked for a relation loads it for
// all of them, and what that finds are siblings in turn. So each level of a query costs one load,
// however wide it is, and no load waits for a timer. Nothing outlives the objects of one response.
package loaders

import (
	"sync"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/service"
)

// Loaders makes the first objects of a response.
type Loaders struct {
	service *service.Service
}

// New returns Loaders that can serve any number of responses.
func New(s *service.Service) Loaders { return Loaders{service: s} }

// memo remembers the loads of one set of siblings.
type memo struct {
	mu    sync.Mutex
	loads map[any]any
}

// once runs load for the first caller with a key, which is a relation's name with its arguments.
func once[V any](m *memo, key any, load func() (V, error)) (V, error) {
	m.mu.Lock()
	result, known := m.loads[key].(func() (V, error))
	if !known {
		if m.loads == nil {
			m.loads = map[any]any{}
		}
		result = sync.OnceValues(load)
		m.loads[key] = result
	}
	m.mu.Unlock()
	return result()
}

// limited is the key of a relation that takes a count.
type limited struct {
	relation string
	limit    int
}

func mapped[S, T any](items []S, convert func(S) T) []T {
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// present hides an erased user.
func present(user *domain.User) *domain.User {
	if user == nil || user.Erased {
		return nil
	}
	return user
}

func presentAmong(users map[domain.UserID]*domain.User, ids []domain.UserID) (found []*domain.User) {
	for _, id := range ids {
		if user := present(users[id]); user != nil {
			found = append(found, user)
		}
	}
	return found
}
