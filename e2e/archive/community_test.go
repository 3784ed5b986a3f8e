package archive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/parley/parley/internal/testclient"
)

// madeFields names what each mutation makes.
var madeFields = map[string]string{
	"createPost": "post", "addReply": "reply", "createRoom": "room", "addComment": "comment", "sendDirectMessage": "message",
	"createSpace": "space",
}

// mutate runs a mutation, and returns the ID of what it made, if anything.
func mutate(t *testing.T, as testclient.Client, name string, input vars) string {
	t.Helper()
	selection := "__typename"
	if field := madeFields[name]; field != "" {
		selection = "made: " + field + " { id }"
	}
	query := fmt.Sprintf("mutation($input: %sInput!) { payload: %s(input: $input) { %s } }", strings.ToUpper(name[:1])+name[1:], name, selection)
	return as.Must(t, query, vars{"input": input}).Get("payload.made.id").Str
}

func userID(t *testing.T, as testclient.Client) string {
	t.Helper()
	return as.Must(t, `{ viewer { user { id } } }`, nil).Get("viewer.user.id").Str
}

// buildCommunity has people do one of everything that a site stores.
func buildCommunity(t *testing.T, s *site, server server) {
	t.Helper()
	root, ada, ben, cleo, gone := server.as("root"), server.as("ada"), server.as("ben"), server.as("cleo"), server.as("gone")
	adaID, benID, cleoID, goneID := userID(t, ada), userID(t, ben), userID(t, cleo), userID(t, gone)
	s.importFile(wordPressFile)
	mutate(t, root, "setBlockedWords", vars{"words": []string{"rutabaga", "赌场"}})

	post := mutate(t, ada, "createPost", vars{"body": "Tabs\t, \\N, \"quotes\", <b>\u2028 and 你好 👩‍👩‍👧\r\n", "mentionIds": []string{cleoID}})
	reply := func(as testclient.Client, to any, body string) string {
		return mutate(t, as, "addReply", vars{"postId": post, "replyToId": to, "body": body})
	}
	first, regretted, erased := reply(ben, nil, "First"), reply(ben, nil, "Regretted"), reply(gone, nil, "Erased words")
	reply(ada, first, "An answer")
	reply(cleo, regretted, "Under a tombstone")
	reply(ada, erased, "To someone erased")
	reply(cleo, first, "Held for its rutabaga")
	mutate(t, root, "approveMessage", vars{"messageId": reply(cleo, nil, "An approved rutabaga")})
	mutate(t, root, "deleteMessage", vars{"id": reply(cleo, nil, "A rejected rutabaga")})
	mutate(t, ben, "editMessage", vars{"id": first, "body": "First, edited", "mentionIds": []string{cleoID, goneID}})
	for _, fan := range []testclient.Client{ada, cleo, gone} {
		for _, liked := range []string{post, first, regretted} {
			mutate(t, fan, "setLiked", vars{"messageId": liked, "liked": true})
		}
	}
	mutate(t, ben, "deleteMessage", vars{"id": regretted})
	mutate(t, ada, "deleteMessage", vars{"id": mutate(t, ada, "createPost", vars{"body": "A deleted post"})})
	mutate(t, ada, "setPinned", vars{"messageId": first, "pinned": true})
	mutate(t, cleo, "reportMessage", vars{"messageId": first, "reason": "Rude"})
	mutate(t, ben, "reportMessage", vars{"messageId": post, "reason": "Dull"})
	mutate(t, ada, "markRemindersRead", vars{"kind": "COMMENT"})
	reply(ben, nil, "Still unread")

	room := mutate(t, root, "createRoom", vars{"key": "hall", "title": "Hall"})
	mutate(t, gone, "createRoom", vars{"title": "Without a key"})
	comment := mutate(t, ben, "addComment", vars{"roomId": room, "body": "Hello Ada", "mentionIds": []string{adaID}})
	mutate(t, root, "setPinned", vars{"messageId": comment, "pinned": true})
	mutate(t, root, "updatePlace", vars{"placeId": room, "title": "Great hall", "isLocked": true, "slowModeSeconds": 5, "requiresApproval": true})

	mutate(t, ben, "sendDirectMessage", vars{"toUserId": adaID, "body": "Read by Ada"})
	mutate(t, ada, "markRemindersRead", vars{"kind": "MESSAGE"})
	mutate(t, gone, "sendDirectMessage", vars{"toUserId": adaID, "body": "Erased in private"})
	mutate(t, ben, "sendDirectMessage", vars{"toUserId": adaID, "body": "Unread by Ada"})
	mutate(t, ada, "sendDirectMessage", vars{"toUserId": cleoID, "body": "For Cleo alone"})
	mutate(t, cleo, "setUserBlocked", vars{"userId": benID, "blocked": true})

	mutate(t, root, "banUser", vars{"userId": cleoID, "placeId": room, "until": "2999-01-01T00:00:00Z", "reason": "Shouting"})
	mutate(t, root, "banUser", vars{"userId": goneID})
	mutate(t, root, "eraseUser", vars{"userId": goneID})
	s.awaitNotices()
}

const fragments = `
	fragment message on Message { id body createdAt editedAt isDeleted author { id name profileUrl } }
	fragment settings on PlaceSettings { isLocked slowModeSeconds requiresApproval }`

// The parts of the community, as any of its users can ask for them.
var viewQueries = []string{
	`{ posts(first: 3) { totalCount edges { cursor node { ...message key likeCount viewerHasLiked mentions { id } settings { ...settings } pinnedReply { id }
		replies(first: 10) { totalCount edges { cursor node { ...message likeCount viewerHasLiked mentions { id } replyTo { ...message } } } }
		conversations(first: 10, order: MOST_LIKED) { totalCount nodes { id root { id } replies(first: 0) { totalCount } } } } } } }`,
	`{ rooms(first: 3) { totalCount nodes { id key title createdAt host { id } settings { ...settings } pinnedComment { id } viewerBan { until reason }
		comments { totalCount edges { cursor node { ...message mentions { id } } } } } } }`,
	`{ room(key: "hall") { settings { ...settings } }
		viewer { user { id } reminders { id kind count } blockedUsers { nodes { id } }
		notifications { totalCount edges { cursor node { id kind isRead message { ...message } } } }
		chats(first: 5) { totalCount edges { cursor node { id with { id } unreadCount messages(first: 5) { totalCount nodes { ...message } } } } } } }`,
}

const adminViewQuery = `{ room(key: "hall") { settings { ...settings } } blockedWords bans { nodes { id user { id } until reason } }
	reviewQueue { totalCount nodes { id reportCount reasons message { ...message } } } }`

// view is all that the community's people can see of it, IDs and cursors included.
func view(t *testing.T, server server) string {
	t.Helper()
	seen := []string{server.as("root").Must(t, adminViewQuery+fragments, nil).Raw}
	for _, subject := range []string{"ada", "ben", "cleo"} {
		for _, query := range viewQueries {
			seen = append(seen, server.as(subject).Must(t, query+fragments, nil).Raw)
		}
	}
	return gjson.Get("["+strings.Join(seen, ",")+"]", `@pretty:{"width":200,"indent":" "}`).Raw
}
