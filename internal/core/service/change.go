package service

import (
	"context"
	"errors"

	"github.com/parley/parley/internal/core/changelog"
	"github.com/parley/parley/internal/core/inbox"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/storage/store"
)

// maxScannedChanges bounds the search for a page of rare types.
const maxScannedChanges = 20_000

// ChangePage is some changes, oldest first.
type ChangePage struct {
	Changes []*domain.Change
	// End is how far the log has been read, which may be past the last of the changes.
	End                  domain.EventCursor
	HasPrevious, HasNext bool
}

// Changes is for admins. Without a cursor, it starts at the oldest change that is kept.
func (s *Service) Changes(ctx context.Context, size int, after string, wanted domain.ChangeFilter) (ChangePage, error) {
	grant, err := s.Access.ChangeStream(ctx)
	if err != nil {
		return ChangePage{}, err
	}
	head := grant.Head()
	start, err := s.startOfChanges(ctx, after, head)
	if err != nil {
		return ChangePage{}, err
	}
	page := ChangePage{End: start, HasPrevious: after != ""}
	limit := min(head.Head, start.Head+maxScannedChanges)
	for page.End.Head < limit && len(page.Changes) < size {
		if err := s.fillChangePage(ctx, &page, min(limit, page.End.Head+4*store.MaxChanges), size, wanted); err != nil {
			return ChangePage{}, err
		}
	}
	if page.End.Epoch > head.Epoch {
		return ChangePage{}, domain.Unavailable(errors.New("the database was replaced while the log was read"))
	}
	page.HasNext = page.End.Head < head.Head
	return page, nil
}

func (s *Service) startOfChanges(ctx context.Context, after string, head domain.EventCursor) (domain.EventCursor, error) {
	if after == "" {
		pruned, err := s.db.ChangesKeptAfter(ctx)
		head.Head = pruned
		return head, err
	}
	cursor, err := domain.ParseEventCursor("after", after, domain.ChangeStream)
	if err != nil {
		return cursor, err
	}
	err = s.Hub.CheckCursor(ctx, cursor, head)
	if errors.Is(err, domain.ErrCursorExpired) {
		return cursor, errChangesGone
	}
	return cursor, err
}

var errChangesGone = domain.Errorf(domain.CodeCursorExpired, "the changes after this cursor are gone: start again without one")

// fillChangePage adds to the page until it has that size, or ends at through.
func (s *Service) fillChangePage(ctx context.Context, page *ChangePage, through int64, size int, wanted domain.ChangeFilter) error {
	if wanted == nil {
		through = min(through, page.End.Head+int64(size))
	}
	changes, err := s.db.Changes(ctx, page.End.Head, through)
	if err == nil && int64(len(changes)) < through-page.End.Head {
		return errChangesGone
	}
	for _, change := range changes {
		if wanted.Admits(change) {
			if len(page.Changes) == size {
				break
			}
			page.Changes = append(page.Changes, change)
		}
		page.End.Version = domain.Version{Epoch: change.Epoch, Head: change.Seq}
	}
	return err
}

// AddReaders must be called once, before Jobs and before any write.
func (s *Service) AddReaders(ctx context.Context, others ...changelog.Reader) error {
	others = append(others, s.correctionReaders()...)
	return s.changes.Add(ctx, append(others, s.index.Reader(), s.Inboxes.Reader())...)
}

// completeForPush adds what a push needs to the changes that remind someone.
func (s *Service) completeForPush(ctx context.Context, db store.Reader, changes []*domain.Change) error {
	s.noteWhoIsOnline(ctx, changes)
	return inbox.NoteUnreadCounts(ctx, db, changes)
}

// noteWhoIsOnline tells the host application whom a reminder may not reach without a push.
func (s *Service) noteWhoIsOnline(ctx context.Context, changes []*domain.Change) {
	var reminded []domain.UserID
	for _, change := range changes {
		if change.Reminds() {
			reminded = append(reminded, change.User)
		}
	}
	reminded = domain.Distinct(reminded)
	online := s.Presence.AreOnline(ctx, reminded)
	connected := s.Presence.AreConnected(ctx, reminded)
	for _, change := range changes {
		if change.Reminds() {
			change.Details.IsOnline = new(online[change.User])
			change.Details.IsConnected = new(connected[change.User])
		}
	}
}
