package service

import (
	"context"

	"github.com/parley/parley/internal/domain"
)

// newReceipt returns the zero receipt for a write without an idempotency key.
func newReceipt(user domain.UserID, key *string, input ...string) (domain.Receipt, error) {
	if key == nil {
		return domain.Receipt{}, nil
	}
	receipt := domain.Receipt{ReceiptID: domain.ReceiptID{UserID: user, Key: *key}, Digest: domain.DerivedID(input...)}
	return receipt, domain.CheckKey("idempotencyKey", *key, domain.MaxIdempotencyKeySize)
}

func repeat(earlier, retry domain.Receipt) (outcome, error) {
	if earlier.Digest != retry.Digest {
		return outcome{}, domain.Invalid("idempotencyKey", "was used before with different input")
	}
	return outcome{id: earlier.MessageID}, nil
}

// writeLimited is write within the user's allowance, which a retry neither needs nor spends.
func (s *Service) writeLimited(ctx context.Context, c change) (outcome, error) {
	if s.allowance.limits(c.by) && c.receipt.Key != "" {
		receipts, err := s.db.Receipts(ctx, []domain.ReceiptID{c.receipt.ReceiptID})
		if err != nil {
			return outcome{}, err
		}
		if earlier, found := receipts[c.receipt.ReceiptID]; found {
			return repeat(earlier, c.receipt)
		}
	}
	if err := s.allowance.spend(ctx, c.by); err != nil {
		return outcome{}, err
	}
	return s.write(ctx, c)
}
