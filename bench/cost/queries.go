package cost

import (
	"strings"
	"time"

	"github.com/parley/parley/bench/chatter"
	"github.com/parley/parley/bench/documents"
)

const (
	messageFields = `id author { id name avatarUrl } body bodyHtml createdAt`
	messagePage   = `{ pageInfo { hasNextPage endCursor } nodes { ` + messageFields + ` } }`
	changePage    = `{ pageInfo { endCursor } nodes { cursor type at actor { id name } user { id name } place { id } details } }`
)

// query is a row that needs no preparation but its fixtures.
func query(name, document, want string, nth func(s *site, n int) call, needs ...*fixture) row {
	return row{name: name, documents: []string{document}, want: want, call: nth, needs: needs}
}

// own makes a request differ from all others, so that it is executed and finds no answer ready.
func own(n int, variables vars) vars {
	variables["turn"] = n
	return variables
}

func byGuest(n int, variables vars) call { return call{variables: own(n, variables)} }

func byMember(n int, variables vars) call {
	return call{token: member(n), variables: own(n, variables)}
}

func byAdmin(n int, variables vars) call { return call{token: admin, variables: own(n, variables)} }

func anyGuest(_ *site, n int) call { return byGuest(n, vars{}) }

func anyMember(_ *site, n int) call { return byMember(n, vars{}) }

func anyAdmin(_ *site, n int) call { return byAdmin(n, vars{}) }

func queries() []row {
	unread := query("a page that nobody has read", "ThreadPageByUrl", `"bodyHtml"`, func(s *site, n int) call {
		return call{variables: documents.FirstPage(vars{"url": s.blog.URL(len(s.posts) + n)})}
	})
	unread.most = func(s *site) int { return s.blog.Pages - len(s.posts) }
	return []row{
		query("__typename", `{ __typename }`, "Query", anyGuest),
		unread,
		query("a hot page", "ThreadPageByUrl", `"bodyHtml"`, func(s *site, _ int) call {
			return call{variables: documents.FirstPage(vars{"url": s.url(0)})}
		}, likes),
		query("a hot page, signed in", "ThreadPageByUrl", `"bodyHtml"`, func(s *site, n int) call {
			return call{token: member(n), variables: documents.FirstPage(vars{"url": s.url(0)})}
		}, likes),
		query("a hot page with the viewer's rights", `query($id: ID!) { post(id: $id) { viewerCanWrite replies(first: 20) `+messagePage+` } }`,
			`"viewerCanWrite":true`, func(s *site, n int) call { return call{token: member(n), variables: vars{"id": s.page(0).id}} }),
		query("a page with no post yet", "ThreadPageByUrl", `"found":[null]`, func(s *site, n int) call {
			return call{variables: documents.FirstPage(vars{"url": s.blog.URL(s.blog.Pages + n)})}
		}),
		query("a page by ID, executed", "ThreadPage", `"bodyHtml"`, func(s *site, n int) call {
			return byMember(n, documents.FirstPage(vars{"id": s.page(n).id}))
		}, likes),
		query("standing", "Standing", `"canModerate"`, func(s *site, n int) call { return byMember(n, vars{"placeId": s.page(n).id}) }),
		query("a conversation's page", "ConversationPage", `"bodyHtml"`, func(s *site, n int) call {
			return byGuest(n, vars{"replyId": s.reply(n), "first": 30})
		}),
		query("conversation", `query($id: ID!) { conversation(id: $id) { transcript participants { name } } }`, "night_owl", func(s *site, n int) call {
			return byGuest(n, vars{"id": s.page(n).conversation})
		}),
		query("a room's newest page, executed", "RoomPage", `"bodyHtml"`, func(s *site, n int) call { return byGuest(n, vars{"id": s.room, "last": 50}) }),
		query("a room's history", "RoomPage", `"bodyHtml"`, func(s *site, n int) call {
			return byGuest(n, vars{"id": s.room, "first": 50, "at": s.someTime(n)})
		}),
		query("a room's numbered page", `query($id: ID!, $at: DateTime) { room(id: $id) { commentPage(at: $at) { totalCount nodes { `+messageFields+` } } } }`,
			`"body"`, func(s *site, n int) call { return byGuest(n, vars{"id": s.room, "at": s.someTime(n)}) }),
		query("the counts of 20 pages", `query($urls: [String!]!) { postsByUrl(urls: $urls) { replies(first: 0) { totalCount } } }`,
			"totalCount", func(s *site, n int) call { return byGuest(n, vars{"urls": several(s.url, n, 20)}) }),
		query("postsByKey", `query($keys: [String!]!) { postsByKey(keys: $keys) { replies(first: 0) { totalCount } } }`,
			"totalCount", func(s *site, n int) call { return byGuest(n, vars{"keys": several(s.url, n, 20)}) }),
		query("recounts of 20 replies", "Recounts", "likeCount", func(s *site, n int) call { return byGuest(n, vars{"ids": s.page(n).replies}) }, likes),
		query("a profile", `query($id: ID!) { node(id: $id) { ... on User { name avatarUrl } } messages(first: 20, authorIds: [$id]) `+messagePage+` }`,
			`"body"`, func(s *site, n int) call { return byMember(n, vars{"id": s.user(n)}) }),
		query("a feed of 200 authors", `query($ids: [ID!]) { messages(first: 20, authorIds: $ids) `+messagePage+` }`,
			`"body"`, func(s *site, n int) call { return byMember(n, vars{"ids": several(s.user, n, 200)}) }),
		query("a search for two words", `query($text: String!) { search(text: $text, first: 20) `+messagePage+` }`,
			`"body"`, func(s *site, n int) call { return byMember(n, vars{"text": s.twoWords(n)}) }),
		query("user", `query($subject: String!) { user(subject: $subject) { id name } }`, "night_owl", func(_ *site, n int) call {
			return byAdmin(n, vars{"subject": chatter.Subject(n % people)})
		}),
		query("users by name", "Users", "night_owl", func(s *site, n int) call {
			return byMember(n, vars{"namePrefix": chatter.Name(n % 100), "placeId": s.page(n).id})
		}),
		query("preview", `query($body: String!) { preview(body: $body) }`, "preview", func(_ *site, n int) call { return byMember(n, vars{"body": chatter.Reply(n)}) }),
		query("the session", `{ viewer { user { id name } email } signInMethods { kind name url } sendsEmail }`, "night_owl", anyMember),
		query("site", `{ site { reactionNames } }`, "reactionNames", anyGuest),
		query("posts", `{ posts(first: 20) { totalCount nodes { `+messageFields+` } } }`, `"body"`, anyGuest),
		query("rooms", `{ rooms(first: 20) { totalCount nodes { id title viewerCount } } }`, `"title"`, anyGuest),
		query("polling reminders", `{ viewer { reminders { kind count } } }`, `"count"`, anyMember, notifications),
		query("inbox", "Inbox", `"bodyHtml"`, func(_ *site, n int) call { return byMember(n, vars{"first": 10}) }, notifications),
		query("chats", "Chats", `"bodyHtml"`, func(_ *site, n int) call { return byMember(n, vars{"first": 20}) }, chats),
		query("a chat's page", "ChatPage", `"bodyHtml"`, func(s *site, n int) call { return byMember(n, vars{"userId": s.user(n + 1), "last": 30}) }, chats),
		query("notices", "Notices", `"actors"`, func(_ *site, n int) call { return byMember(n, vars{"first": 20}) }, notices),
		query("space", `{ space(key: "club") { name viewerRole members(first: 20) { totalCount nodes { role user { name } } } } }`, "night_owl", anyAdmin, space),
		query("spaces", `{ spaces(first: 20) { nodes { id name } } }`, "club", anyAdmin, space),
		query("onlineUsers", `{ onlineUsers(first: 20) { totalCount nodes { user { name } reminders { count } } } }`, `"name"`, anyAdmin),
		query("reviewQueue", `{ reviewQueue(first: 20) { totalCount nodes { reportCount reasons message { `+messageFields+` } } } }`, "Spam", anyAdmin, moderation),
		query("bans", `{ bans(first: 20) { totalCount nodes { reason until user { name } createdBy { name } } } }`, "Spam", anyAdmin, moderation),
		query("moderationLog", `{ moderationLog(first: 20) `+changePage+` }`, `"type"`, anyAdmin, moderation),
		query("changes", `{ changes(first: 20) `+changePage+` }`, `"type"`, anyAdmin, moderation),
		query("userHistory", `query($id: ID!) { userHistory(userId: $id, first: 20) `+messagePage+` }`, `"body"`, func(s *site, n int) call {
			return byAdmin(n, vars{"id": s.user(n)})
		}),
		query("rules and blockedWords", `{ rules { requiresApproval maxLinks } blockedWords }`, "requiresApproval", anyAdmin),
	}
}

// someTime is spread over the room's history.
func (s *site) someTime(n int) time.Time {
	const prime = 7919
	return chatter.Time(n * prime % (s.comments - 50))
}

// twoWords are the first two long words of a reply, which are of middling frequency.
func (s *site) twoWords(n int) string {
	for reply := n; ; reply++ {
		var words []string
		for word := range strings.FieldsSeq(chatter.Prose(reply % (s.blog.Pages * chatter.BlogReplies))) {
			if len(word) > 4 && !strings.ContainsAny(word, ".*") {
				words = append(words, word)
			}
		}
		if len(words) >= 2 {
			return words[0] + " " + words[1]
		}
	}
}
