package postpage

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/parley/parley/bench/audience"
	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/load"
)

var (
	setLiked = load.NewOperation(`mutation($reply: ID!) { setLiked(input: {messageId: $reply, liked: true}) {
		message { id ... on Reply { likeCount viewerHasLiked } } } }`)
	addReply = load.NewOperation(`mutation($post: ID!, $replyTo: ID, $body: String!, $key: String) {
		addReply(input: {postId: $post, replyToId: $replyTo, body: $body, idempotencyKey: $key}) {
			reply { id body createdAt author { name } } } }`)
)

// Like has a user like the first reply that they have not, counting round from the nth.
// A user who has liked them all repeats a like.
func (p *Page) Like(conn *load.Conn, user, n int) error {
	message := p.beginLike(user, n)
	answer, err := conn.Post(chatter.Token(user), setLiked.With("reply", p.Discussion[message].ID))
	if err != nil {
		return err
	}
	if !bytes.Contains(answer, []byte(`"viewerHasLiked":true`)) {
		return fmt.Errorf("a like was answered with %.400s", answer)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.acknowledged.like(user, message)
	return nil
}

func (p *Page) beginLike(user, n int) (message int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	replies := len(p.Discussion) - 1
	for i := range replies {
		if message = 1 + (n+i)%replies; p.sent.like(user, message) {
			break
		}
	}
	return message
}

// Root returns the index of the reply that message n answers. Its thread is full, so only the page's counts change.
func (p *Page) Root(n int) int { return chatter.Root(n % p.Discussion.FullThreads()) }

// Reply adds message n under Root(n), in the form that an audience expects.
func (p *Page) Reply(conn *load.Conn, n int) error {
	root, text := p.Root(n), audience.Text(n, time.Now())
	p.count(&p.sent, root)
	answer, err := conn.Post(chatter.Token(n), AddReply(p.Discussion[0].ID, p.Discussion[root].ID, text))
	if err != nil {
		return err
	}
	if !bytes.Contains(answer, []byte(text)) || bytes.Contains(answer, []byte(`"errors"`)) {
		return fmt.Errorf("reply %d was answered with %.400s", n, answer)
	}
	p.count(&p.acknowledged, root)
	return nil
}

func (p *Page) count(t *tally, root int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t.reply(root)
}

// AddReply returns a request with a new idempotency key. Without replyTo, it answers the post itself.
func AddReply(post, replyTo, body string) []byte {
	if replyTo == "" {
		return addReply.With("post", post, "body", body, "key", rand.Text())
	}
	return addReply.With("post", post, "replyTo", replyTo, "body", body, "key", rand.Text())
}
