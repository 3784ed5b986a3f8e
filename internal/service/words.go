package service

import (
	"context"

	"github.com/parley/parley/internal/commit"
	"github.com/parley/parley/internal/domain"
	"github.com/parley/parley/internal/markup"
)

// wordList is the blocked words, ready to match, at one version.
type wordList struct {
	version int64
	filter  *domain.WordFilter
}

// wordFilter reads the list again only when the version, which comes with every place's lock, has changed.
func (s *Service) wordFilter(ctx context.Context, place *commit.Place) (*domain.WordFilter, error) {
	if known := s.words.Load(); known != nil && known.version == place.WordsVersion {
		return known.filter, nil
	}
	words, err := place.Tx.BlockedWords(ctx)
	if err != nil {
		return nil, err
	}
	filter := domain.NewWordFilter(words)
	s.words.Store(&wordList{version: place.WordsVersion, filter: filter})
	return filter, nil
}

// BlockedWords is for site moderators.
func (s *Service) BlockedWords(ctx context.Context) ([]string, error) {
	if _, err := s.Access.Moderator(ctx, 0); err != nil {
		return nil, err
	}
	return s.db.BlockedWords(ctx)
}

// SetBlockedWords is for site moderators. It replaces the list.
func (s *Service) SetBlockedWords(ctx context.Context, words []string) error {
	viewer, err := s.Access.Moderator(ctx, 0)
	if err != nil {
		return err
	}
	if len(words) > domain.MaxBlockedWords {
		return domain.Invalid("words", "has more than %d entries", domain.MaxBlockedWords)
	}
	for _, word := range words {
		if err := domain.CheckText("words", word, domain.MaxBlockedWordLength); err != nil {
			return err
		}
	}
	return s.commits.Run(ctx, viewer.Actor(), func(tx *commit.Tx) error {
		tx.Log(domain.Change{Type: domain.RulesUpdated})
		return tx.SetBlockedWords(ctx, words)
	})
}

// screened returns the text to look for blocked words in.
func screened(words *domain.WordFilter, content domain.Content) string {
	if content.Format == domain.FormatPlain || words.IsEmpty() {
		return content.Body
	}
	return markup.Screened(content.Body)
}
