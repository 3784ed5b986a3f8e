package service

import (
	"context"
	"fmt"
	"math"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/panics"
	"github.com/parley/parley/internal/store"
)

const (
	// purgeGrace is how long a purge is left to the node that ordered it. Two at once only waste work.
	purgeGrace      = 3 * time.Second
	purgeRetryPause = 100 * time.Millisecond
)

// EraseUser first commits the marker that stops the user's writes, and then deletes place by place.
func (s *Service) EraseUser(ctx context.Context, id domain.UserID) error {
	viewer, _, err := s.member(ctx)
	if err != nil {
		return err
	}
	if id != viewer.ID && !viewer.IsAdmin() {
		return domain.Errorf(domain.CodeForbidden, "only that user or an admin may erase a user")
	}
	purge := domain.Purge{UserID: id, Erase: true, Through: math.MaxInt64}
	err = s.db.Write(ctx, func(tx store.Tx) error {
		user, err := tx.StopWriter(ctx, id)
		if err != nil {
			return err
		}
		if user == nil {
			return errNoUser
		}
		if err := tx.EraseProfile(ctx, user); err != nil {
			return err
		}
		return tx.AddPurge(ctx, purge)
	})
	if err == nil {
		s.profiles.Invalidate(id)
		s.erased.Set(id, struct{}{})
		s.awaitPurge(ctx, purge)
	}
	return err
}

// awaitPurge leaves the request enough time to answer. A purge that takes longer goes on behind it.
func (s *Service) awaitPurge(ctx context.Context, purge domain.Purge) {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout*3/4)
	defer cancel()
	for ctx.Err() == nil {
		select {
		case result := <-s.startPurge(purge):
			if result.Err == nil {
				return
			}
			time.Sleep(purgeRetryPause)
		case <-ctx.Done():
		}
	}
}

func (s *Service) resumePurges(ctx context.Context) error {
	purges, err := s.db.OverduePurges(ctx, purgeGrace)
	for _, purge := range purges {
		<-s.startPurge(purge)
	}
	return err
}

// startPurge stops with the node. The order is stored, so another node or the next start finishes it.
func (s *Service) startPurge(purge domain.Purge) <-chan singleflight.Result {
	return s.purges.DoChan(fmt.Sprint(purge), func() (any, error) {
		err := panics.Catch(func() error { return s.purge(s.lifetime, purge) })
		if err != nil && s.lifetime.Err() == nil {
			s.log.Warn("a purge was interrupted and will be resumed", "error", err)
		}
		return nil, err
	})
}

func (s *Service) purge(ctx context.Context, purge domain.Purge) error {
	for after := (domain.MessageID{}); ; {
		ids, err := s.db.NextToPurge(ctx, purge, after)
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			break
		}
		if _, err := s.write(ctx, purgeStep(ids, purge.Erase)); err != nil {
			return err
		}
		after = ids[len(ids)-1]
	}
	if purge.Erase {
		if err := s.db.EraseTraces(ctx, purge.UserID); err != nil {
			return err
		}
	}
	return s.db.Write(ctx, func(tx store.Tx) error { return tx.FinishPurge(ctx, purge) })
}

// purgeStep deletes messages of one place.
func purgeStep(ids []domain.MessageID, erase bool) change {
	c := change{place: ids[0].Place, missing: errNoPlace}
	for _, id := range ids {
		c.reads = append(c.reads, id.Number)
	}
	c.apply = func(ctx context.Context, u *unit) (outcome, error) {
		var messages []*domain.Message
		for _, id := range ids {
			message := u.messages[id.Number]
			if erase {
				message.Author = 0
				u.update(message)
			}
			if message.Kind != domain.MessagePost || u.place.Key == nil || message.IsDeleted {
				messages = append(messages, message)
			} else if err := u.clearPage(ctx, message); err != nil {
				return outcome{}, err
			}
		}
		_, err := u.delete(ctx, messages...)
		return outcome{}, err
	}
	return c
}

// clearPage takes the text and the author from a post with a key. It stands for a page of the host
// application, which outlives whoever made the post, so it stays open for replies.
func (u *unit) clearPage(ctx context.Context, post *domain.Message) error {
	post.Author, u.place.Owner = 0, 0
	u.update(post)
	if err := u.edit(ctx, post, "", nil); err != nil {
		return err
	}
	_, err := u.tx.CloseReviews(ctx, u.place.ID, []int64{post.Number})
	return err
}
