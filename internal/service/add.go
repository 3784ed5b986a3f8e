package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/parley/parley/internal/domain"
)

// Draft is a message as its author sends it.
type Draft struct {
	Body           string
	Mentions       []domain.UserID
	IdempotencyKey *string
}

// prepare checks a draft, and returns its message and the start of the change that adds it.
// Whatever else the write was given goes in input, to tell a retry from a different write.
func (s *Service) prepare(ctx context.Context, kind domain.MessageKind, draft Draft, input ...any) (domain.Message, change, error) {
	viewer, err := signedIn(ctx)
	if err != nil {
		return domain.Message{}, change{}, err
	}
	message := domain.Message{Kind: kind, Author: viewer.ID, Body: draft.Body}
	if err := domain.CheckBody(kind, draft.Body); err != nil {
		return message, change{}, err
	}
	if message.Mentions, err = s.checkMentions(ctx, draft.Mentions); err != nil {
		return message, change{}, err
	}
	c := change{by: viewer, shareable: kind != domain.MessagePost}
	c.receipt, err = newReceipt(viewer.ID, draft.IdempotencyKey, string(kind.Type()), draft.Body, fmt.Sprint(message.Mentions, input))
	return message, c, err
}

func (s *Service) checkMentions(ctx context.Context, given []domain.UserID) (mentions domain.UserIDs, err error) {
	if len(given) > domain.MaxMentions {
		return nil, domain.Invalid("mentionIds", "names more than %d users", domain.MaxMentions)
	}
	users, err := s.Users(ctx, given)
	if err != nil {
		return nil, err
	}
	for _, user := range given {
		if users[user] == nil {
			return nil, domain.Invalid("mentionIds", "names a user who does not exist")
		}
		if !slices.Contains(mentions, user) {
			mentions = append(mentions, user)
		}
	}
	return mentions, nil
}

// writeMessage returns the message that a change made or, for a retry, that message as it is now.
func (s *Service) writeMessage(ctx context.Context, c change) (*domain.Message, error) {
	result, err := s.writeLimited(ctx, c)
	if err != nil || result.message != nil {
		return result.message, err
	}
	found, err := s.db.Messages(ctx, []domain.MessageID{result.id})
	return found[result.id], err
}

// checkWriter applies the rules that bind both new messages and edits.
func (u *unit) checkWriter(by domain.Viewer) error {
	if err := u.checkBans(by); err != nil {
		return err
	}
	if u.place.IsLocked && !by.Moderates(u.place) {
		return domain.Errorf(domain.CodeForbidden, "this %s is locked", u.place.Kind.Type())
	}
	return nil
}

// isScreened reports whether slow mode, approval and blocked words apply to the writer.
func (u *unit) isScreened(by domain.Viewer) bool {
	return u.place.Kind != domain.PlaceChat && !by.Moderates(u.place)
}

// add makes a reply, a comment or a direct message the newest in the place, or holds it for approval.
func (u *unit) add(by domain.Viewer, message domain.Message) (outcome, error) {
	if u.place.Kind.MessageKind() != message.Kind {
		return outcome{}, domain.NotFound(string(domain.PlaceKind(message.Kind).Type()))
	}
	if err := u.checkWriter(by); err != nil {
		return outcome{}, err
	}
	author := u.writers[by.ID]
	if u.isScreened(by) {
		if next := u.place.NextWriteAt(author.lastNumber); u.place.SlowModeSeconds > 0 && next > u.now {
			return outcome{}, domain.RateLimited("slow mode is on", next.Sub(u.now))
		}
		message.Held = u.place.RequiresApproval || u.words.Matches(message.Body)
	}
	u.now = max(u.now, domain.Time(u.place.LastNumber+1))
	message.MessageID = domain.MessageID{Place: u.place.ID, Number: int64(u.now)}
	u.place.LastNumber, author.lastNumber, message.CreatedAt = message.Number, message.Number, u.now
	if message.IsRoot() {
		message.Root = message.Number
	}
	u.insert(&message)
	if message.Held {
		u.queueReview(&message)
	} else {
		u.publish(&message)
	}
	return outcomeOf(&message), nil
}

// publish lists a message strictly after all others of its place, whatever the clock says.
func (u *unit) publish(message *domain.Message) {
	u.place.LastAt = max(u.now, u.place.LastAt+1)
	u.place.Unlisted = false
	message.Held, message.CreatedAt = false, u.place.LastAt
	u.update(message)
	opens := u.count(message, +1)
	u.emit(domain.Event{Kind: domain.EventMessageAdded, Messages: []int64{message.Number}, Opens: opens})
	u.remindOf(message)
}

// count moves a message into or out of its lists' lengths, and reports whether its conversation came or went with it.
func (u *unit) count(message *domain.Message, step int) bool {
	u.place.MessageCount += step
	u.recount.Note(u.place, message, step)
	if message.Kind != domain.MessageReply {
		return false
	}
	root := u.messages[message.Root]
	wasListed := root.ThreadSize > 0
	root.ThreadSize += step
	u.update(root)
	if wasListed == (root.ThreadSize > 0) {
		return false
	}
	u.place.ConversationCount += step
	return true
}
