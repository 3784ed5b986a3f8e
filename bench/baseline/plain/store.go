package plain

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"

	"github.com/parley/parley/bench/baseline/plain/graph"
	"github.com/parley/parley/bench/chatter"
)

//go:embed tables.sql
var tables string

const columns = `id, author, body, like_count, created_at`

// store is PostgreSQL, with every statement prepared.
type store struct {
	db *sql.DB

	byID, byKey, roots, replies, likedAmong, insert, like, unlike *sql.Stmt
}

func openStore(ctx context.Context, url string) (*store, error) {
	db, err := sql.Open("postgres", url)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	_, err = db.ExecContext(ctx, tables)
	prepare := func(query string) *sql.Stmt {
		statement, prepareErr := db.PrepareContext(ctx, query)
		err = errors.Join(err, prepareErr)
		return statement
	}
	s := &store{
		db:    db,
		byID:  prepare(`SELECT ` + columns + ` FROM messages WHERE id = $1`),
		byKey: prepare(`SELECT ` + columns + ` FROM messages WHERE author = $1 AND idempotency_key = $2`),
		roots: prepare(`SELECT ` + columns + `, (SELECT count(*) FROM messages WHERE place = $1 AND root IS NULL)
			FROM messages WHERE place = $1 AND root IS NULL ORDER BY created_at DESC LIMIT $2`),
		replies: prepare(`SELECT ` + columns + `, total, n
			FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS asked (thread, size, n),
			LATERAL (SELECT count(*) AS total FROM messages WHERE root = thread) AS counted,
			LATERAL (SELECT * FROM messages WHERE root = thread ORDER BY created_at LIMIT size) AS page
			ORDER BY n, created_at`),
		likedAmong: prepare(`SELECT array(SELECT message FROM likes WHERE liker = $1 AND message = ANY($2))`),
		insert: prepare(`INSERT INTO messages (id, place, reply_to, root, author, body, idempotency_key)
			VALUES ($1, $2, $3, (SELECT coalesce(root, id) FROM messages WHERE id = $3 AND place = $2), $4, $5, $6)
			ON CONFLICT (author, idempotency_key) WHERE idempotency_key IS NOT NULL DO NOTHING RETURNING ` + columns),
		like: prepare(`WITH added AS (INSERT INTO likes (message, liker) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1)
			UPDATE messages SET like_count = like_count + (SELECT count(*) FROM added) WHERE id = $1 RETURNING ` + columns),
		unlike: prepare(`WITH removed AS (DELETE FROM likes WHERE message = $1 AND liker = $2 RETURNING 1)
			UPDATE messages SET like_count = like_count - (SELECT count(*) FROM removed) WHERE id = $1 RETURNING ` + columns),
	}
	return s, err
}

// scanMessage reads columns, and then any more.
func scanMessage(row interface{ Scan(...any) error }, more ...any) (*graph.Message, error) {
	var m graph.Message
	var createdAt time.Time
	err := row.Scan(append([]any{&m.ID, &m.AuthorID, &m.Body, &m.LikeCount, &createdAt}, more...)...)
	m.CreatedAt = createdAt.UTC().Format(chatter.TimeFormat)
	return &m, err
}

func (s *store) message(ctx context.Context, id string) (*graph.Message, error) {
	return scanMessage(s.byID.QueryRowContext(ctx, id))
}

func (s *store) conversations(ctx context.Context, post string, first int) (*graph.ConversationConnection, error) {
	rows, err := s.roots.QueryContext(ctx, post, first)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	page := new(graph.ConversationConnection)
	for rows.Next() {
		root, err := scanMessage(rows, &page.TotalCount)
		if err != nil {
			return nil, err
		}
		page.Nodes = append(page.Nodes, &graph.Conversation{ID: "conversation" + strings.TrimPrefix(root.ID, "reply"), Root: root})
	}
	return page, rows.Err()
}

// threadPage names the first replies under a root.
type threadPage struct {
	root  string
	first int
}

func (s *store) threads(ctx context.Context, asked []threadPage) ([]*graph.ReplyConnection, []error) {
	pages, roots, sizes := make([]*graph.ReplyConnection, len(asked)), make(pq.StringArray, len(asked)), make(pq.Int64Array, len(asked))
	for i, page := range asked {
		pages[i], roots[i], sizes[i] = new(graph.ReplyConnection), page.root, int64(page.first)
	}
	rows, err := s.replies.QueryContext(ctx, roots, sizes)
	if err != nil {
		return nil, []error{err}
	}
	defer rows.Close()
	for rows.Next() {
		var total, n int
		reply, err := scanMessage(rows, &total, &n)
		if err != nil {
			return nil, []error{err}
		}
		page := pages[n-1]
		page.Nodes, page.TotalCount = append(page.Nodes, reply), total
	}
	if err := rows.Err(); err != nil {
		return nil, []error{err}
	}
	return pages, nil
}

// liked says which of the messages the viewer has liked.
func (s *store) liked(ctx context.Context, messages []string) ([]bool, []error) {
	var found pq.StringArray
	if err := s.likedAmong.QueryRowContext(ctx, viewer(ctx).ID, pq.StringArray(messages)).Scan(&found); err != nil {
		return nil, []error{err}
	}
	liked := make([]bool, len(messages))
	for i, id := range messages {
		liked[i] = slices.Contains(found, id)
	}
	return liked, nil
}

// draft is a comment or a reply that has yet to be stored.
type draft struct {
	id, place, body string
	replyTo, key    *string
}

// add returns the author's earlier message if they have used the draft's key before.
func (s *store) add(ctx context.Context, author string, d draft) (*graph.Message, error) {
	message, err := scanMessage(s.insert.QueryRowContext(ctx, d.id, d.place, d.replyTo, author, d.body, d.key))
	if errors.Is(err, sql.ErrNoRows) {
		return scanMessage(s.byKey.QueryRowContext(ctx, author, d.key))
	}
	return message, err
}

func (s *store) setLiked(ctx context.Context, message, user string, liked bool) (*graph.Message, error) {
	statement := s.unlike
	if liked {
		statement = s.like
	}
	return scanMessage(statement.QueryRowContext(ctx, message, user))
}
