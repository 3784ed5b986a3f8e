package service

import (
	"context"
	"slices"
	"time"

	"github.com/parley/parley/internal/changelog"
	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/store"
)

// likeNotices tells authors of likes, apart from the likes' own commits: a crowd that likes one message would queue on
// its author's inbox. A change that is read twice does no harm, since each user's like of a message reminds only once.
func (s *Service) likeNotices() changelog.Reader {
	return changelog.Reader{Name: "likes", Pause: time.Second, Read: func(ctx context.Context, _ int64, changes []*domain.Change) (int, error) {
		var likes []domain.Like
		var deleted []domain.MessageID
		for _, change := range changes {
			like := domain.Like{MessageID: change.Message(), UserID: change.Actor}
			if change.Type == domain.LikeAdded && !slices.Contains(likes, like) {
				likes = append(likes, like)
			} else if change.Type == domain.MessageDeleted {
				deleted = append(deleted, change.Message())
			}
		}
		if err := s.sendLikeNotices(ctx, likes); err != nil {
			return 0, err
		}
		outdated, err := s.db.NoticesAbout(ctx, domain.LikeTopic, domain.DistinctMessages(deleted))
		if err == nil && len(outdated) > 0 {
			err = s.commits.Run(ctx, domain.Server, func(tx *commit.Tx) error { return tx.RemoveNotices(ctx, outdated) })
		}
		return len(changes), err
	}}
}

func (s *Service) sendLikeNotices(ctx context.Context, likes []domain.Like) error {
	messages, err := s.db.Authored(ctx, domain.DistinctMessages(domain.Map(likes, func(like domain.Like) domain.MessageID { return like.MessageID })))
	var drafts []commit.NoticeDraft
	for _, like := range likes {
		if m := messages[like.MessageID]; m != nil {
			group := store.NoticeGroup{UserID: m.Author, Topic: domain.LikeTopic, GroupName: m.GlobalID()}
			drafts = append(drafts, commit.NoticeDraft{GroupActor: store.GroupActor{NoticeGroup: group, Actor: like.UserID}, About: m.MessageID, OncePerActor: true})
		}
	}
	if err != nil || len(drafts) == 0 {
		return err
	}
	return s.commits.Run(ctx, domain.Server, func(tx *commit.Tx) error {
		_, err := tx.SendNotices(ctx, drafts)
		return err
	})
}
