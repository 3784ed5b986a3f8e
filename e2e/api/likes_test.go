package api

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/parley/parley/internal/testclient"
)

func (p person) like(t testclient.T, id string) {
	t.Helper()
	p.do(t, "setLiked", vars{"messageId": id, "liked": true})
}

func TestSettingALikeTwiceChangesNothingAndEmitsNoEvent(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		lily, tom := s.member(t, "Lily"), s.member(t, "Tom")
		post := lily.createPost(t, "post")
		reply, events := lily.reply(t, post, "reply"), lily.watchPost(t, post)
		const fields = "likeCount viewerHasLiked"

		for typeName, id := range map[string]string{"Post": post, "Reply": reply} {
			for _, liked := range []bool{false, true, true, false, false, true} {
				count := map[bool]int{true: 1}[liked]
				got := tom.mutate(t, "setLiked", vars{"messageId": id, "liked": liked}, "message { ... on "+typeName+" { "+fields+" } }")
				assertJSONf(t, got.Get("message"), `{"likeCount": %d, "viewerHasLiked": %t}`, count, liked)
				assertJSONf(t, lily.read(t, typeName, id, fields), `{"likeCount": %d, "viewerHasLiked": false}`, count)
			}
		}

		nextAdded(t, events, tom.reply(t, post, "the first event"))
		lily.delete(t, reply)
		lily.refused(t, notFound, "setLiked", vars{"messageId": reply, "liked": true})
	})
}

func TestLikesAreExactUnderConcurrency(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		fans := s.members(t, 12)
		reply := fans[0].reply(t, fans[0].createPost(t, "post"), "popular")
		set := func(i int, liked bool) request {
			return fans[i%12].on(s.nodes[i/12%len(s.nodes)]).request("setLiked", vars{"messageId": reply, "liked": liked}, "__typename")
		}
		likes := func() int64 { return s.guest().read(t, "Reply", reply, "likeCount").Get("likeCount").Int() }

		allTogether(t, times(48, func(i int) request { return set(i, true) }))
		assert.EqualValues(t, 12, likes())

		allTogether(t, times(48, func(i int) request { return set(i, i/12%2 == 0) }))
		var remaining int64
		for _, fan := range fans {
			remaining += fan.read(t, "Reply", reply, "viewerHasLiked").Get("viewerHasLiked").Int()
		}
		assert.Equal(t, remaining, likes())
	})
}

func TestConversationsAreOrderedByTheirRootsLikes(t *testing.T) {
	onSharedSites(t, func(t *testing.T, s *site) {
		fans := s.members(t, 3)
		lily := fans[0]
		post := lily.createPost(t, "post")
		roots := times(8, func(int) string { return lily.reply(t, post, "root") })
		for root, likes := range map[int]int{1: 3, 4: 2, 0: 1, 2: 1, 7: 3} {
			for _, fan := range fans[:likes] {
				fan.like(t, roots[root])
			}
		}
		lily.like(t, lily.answer(t, post, roots[3], "only the root's likes count"))
		lily.delete(t, roots[7])

		order := []int{1, 4, 2, 0, 6, 5, 3}
		l := listing{lily.listOf("Post", post, "conversations", "order: MOST_LIKED"), times(7, func(i int) string { return lily.conversationOf(t, roots[order[i]]) })}
		assertPagesForward(t, l)
		assertPagesBackward(t, l)
	})
}

// SQLite has one writer at a time, so only PostgreSQL can show this.
func TestAPopularReplyDoesNotBlockItsPostsWrites(t *testing.T) {
	t.Parallel()
	s := newSite(t, postgres)
	lily := s.member(t, "Lily")
	post := lily.createPost(t, "post")
	reply := lily.reply(t, post, "popular")
	db := s.database(t)
	holding := func(table string) *sql.Tx {
		tx, err := db.BeginTx(t.Context(), nil)
		require.NoError(t, err)
		_, err = tx.Exec("SELECT FROM " + table + " FOR UPDATE")
		require.NoError(t, err)
		return tx
	}

	liking := holding("like_counts")
	lily.answer(t, post, reply, "while a like is being written")
	require.NoError(t, liking.Rollback())

	writing := holding("places")
	lily.like(t, reply)
	require.NoError(t, writing.Rollback())
}
