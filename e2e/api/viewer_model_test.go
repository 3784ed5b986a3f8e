package api

import (
	"cmp"
	"slices"
	"time"

	"pgregory.net/rapid"
)

// A modelObject is what the model knows of one GraphQL object. A field's value is a JSON value, another
// object, a list of either, or a perViewer.
type modelObject map[string]any

type perViewer = func(viewer person) any

// A viewerModel is a post and a room on a site, with who likes, moderates and is banned there.
type viewerModel struct {
	crowd             []person
	host, fan, critic person
	moderator, admin  person
	users             map[person]modelObject
	root, post, room  modelObject
	arguments         vars // those that lead to the root's values
	replies           []modelObject
	likes             map[string]map[person]bool // by message
	bans              map[person]string          // the place, or empty for the site
	nextReplyAt       map[person]string
	editable          modelObject
}

// trickyBody looks like the JSON around it.
const trickyBody = `"viewerHasLiked":false,"likeCount":0} \ <&> %s {{0}} ` + "\u2028"

// newViewerModel takes a crowd that starts with an admin, a moderator and three members, and an ID that none may look up.
func newViewerModel(t *rapid.T, crowd []person, hiddenID string) *viewerModel {
	m := &viewerModel{
		crowd: crowd, admin: crowd[0], moderator: crowd[1], host: crowd[2], fan: crowd[3], critic: crowd[4],
		users: map[person]modelObject{}, likes: map[string]map[person]bool{}, bans: map[person]string{}, nextReplyAt: map[person]string{},
	}
	for _, p := range crowd {
		m.users[p] = modelObject{"__typename": "User", "id": p.id, "subject": func(viewer person) any {
			return valueIf(viewer == p || viewer == m.admin, p.subject)
		}}
	}
	m.createPlaces(t)
	first := m.addReply(t, m.fan, nil)
	deleted := m.addReply(t, m.admin, first)
	m.addReply(t, m.critic, deleted)
	m.editable = m.addReply(t, m.admin, nil)
	m.deleteReply(t, deleted)
	nodes := []modelObject{m.room, first, nil, m.post, deleted, first, m.users[m.fan]}
	m.root = modelObject{"__typename": "Query", "post": m.post, "room": m.room, "node": first, "nodes": nodes}
	ids := times(len(nodes), func(i int) any { return cmp.Or[any](nodes[i]["id"], hiddenID) })
	m.arguments = vars{"post": m.post.id(), "room": m.room.id(), "reply": first.id(), "ids": ids}
	return m
}

func (m *viewerModel) createPlaces(t *rapid.T) {
	m.post, m.room = m.message("Post", m.host.createPost(t, trickyBody), m.host), modelObject{"__typename": "Room", "id": m.fan.createRoom(t)}
	m.host.do(t, "updatePlace", vars{"placeId": m.post.id(), "slowModeSeconds": 3600})
	m.addPlaceFields(m.post, m.host)
	m.addPlaceFields(m.room, m.fan)
	m.room["host"] = m.users[m.fan]
	m.post["viewerCanWriteAt"] = func(viewer person) any { return valueIf(m.nextReplyAt[viewer] != "", m.nextReplyAt[viewer]) }
	m.post["replies"] = func(person) any {
		shown := m.replies[:3]
		edges := times(len(shown), func(i int) modelObject { return replyEdge(shown[i]) })
		return modelObject{"__typename": "ReplyConnection", "nodes": shown, "edges": edges, "totalCount": len(m.replies)}
	}
}

func (m *viewerModel) addPlaceFields(place modelObject, owner person) {
	isBanned := func(viewer person) bool {
		where, banned := m.bans[viewer]
		return banned && (where == "" || where == place.id())
	}
	place["viewerCanModerate"] = func(viewer person) any {
		return viewer == m.admin || viewer == m.moderator || viewer == owner && !isBanned(viewer)
	}
	place["viewerBan"] = func(viewer person) any {
		ban := modelObject{"__typename": "Ban", "reason": viewer.subject, "user": m.users[viewer], "place": valueIf(m.bans[viewer] != "", place)}
		return valueIf(isBanned(viewer), ban)
	}
}

func (m *viewerModel) message(typeName, id string, author person) modelObject {
	m.likes[id] = map[person]bool{}
	return modelObject{
		"__typename": typeName, "id": id, "body": trickyBody, "author": m.users[author],
		"likeCount":      func(person) any { return len(m.likes[id]) },
		"viewerHasLiked": func(viewer person) any { return m.likes[id][viewer] },
		// Whoever likes a message here also reacts to it.
		"reactions": func(viewer person) any {
			reaction := modelObject{"__typename": "Reaction", "emoji": "👍", "count": len(m.likes[id]), "viewerHasReacted": m.likes[id][viewer]}
			return slices.Repeat([]modelObject{reaction}, min(len(m.likes[id]), 1))
		},
	}
}

func (m *viewerModel) addReply(t *rapid.T, author person, to modelObject) modelObject {
	input, ancestors := vars{"postId": m.post.id(), "body": trickyBody}, []modelObject{}
	if to != nil {
		input["replyToId"], ancestors = to.id(), append(slices.Clone(to["ancestors"].([]modelObject)), to)
	}
	added := author.mutate(t, "addReply", input, "reply { id createdAt }").Get("reply")
	if author != m.admin {
		m.nextReplyAt[author] = added.Get("createdAt").Time().Add(time.Hour).Format("2006-01-02T15:04:05.000000Z")
	}
	reply := m.message("Reply", added.Get("id").Str, author)
	reply["post"], reply["replyTo"], reply["ancestors"] = m.post, to, ancestors[max(0, len(ancestors)-2):]
	m.replies = append(m.replies, reply)
	return reply
}

func (m *viewerModel) deleteReply(t *rapid.T, reply modelObject) {
	m.admin.delete(t, reply.id())
	reply["body"], reply["author"] = "", nil
	m.replies = slices.DeleteFunc(m.replies, func(other modelObject) bool { return other.id() == reply.id() })
}

// change sets some likes and bans, which no event announces.
func (m *viewerModel) change(t *rapid.T) {
	for range 3 {
		who := drawFrom(t, "liker", m.crowd[:5])
		message := drawFrom(t, "liked", append([]modelObject{m.post}, m.replies[:3]...)).id()
		if where, banned := m.bans[who]; !banned || where == m.room.id() {
			m.toggleLike(t, who, message)
		}
	}
	m.toggleBan(t, drawFrom(t, "banned", m.crowd[2:5]), drawFrom(t, "from", []string{m.post.id(), "", m.room.id()}))
}

func (m *viewerModel) toggleLike(t *rapid.T, who person, message string) {
	liked := !m.likes[message][who]
	who.do(t, "setLiked", vars{"messageId": message, "liked": liked})
	who.react(t, message, "👍", liked)
	if m.likes[message][who] = true; !liked {
		delete(m.likes[message], who)
	}
}

func (m *viewerModel) toggleBan(t *rapid.T, who person, place string) {
	if where, banned := m.bans[who]; banned {
		m.admin.do(t, "unbanUser", vars{"userId": who.id, "placeId": valueIf(where != "", where)})
		delete(m.bans, who)
		return
	}
	m.admin.do(t, "banUser", vars{"userId": who.id, "placeId": valueIf(place != "", place), "reason": who.subject})
	m.bans[who] = place
}

// liftBans leaves the crowd as the next model expects it.
func (m *viewerModel) liftBans(t *rapid.T) {
	for who := range m.bans {
		m.toggleBan(t, who, "")
	}
}

// causeEvent makes one event in the post's stream, and returns the subscription's root for it.
func (m *viewerModel) causeEvent(t *rapid.T) modelObject {
	reply := drawFrom(t, "reply", m.replies[:3])
	event := modelObject{"__typename": rapid.SampledFrom([]string{"ReplyAdded", "MessageUpdated", "PlaceUpdated"}).Draw(t, "event")}
	switch event["__typename"] {
	case "ReplyAdded":
		event["edge"] = replyEdge(m.addReply(t, m.admin, reply))
	case "MessageUpdated":
		m.editable["body"], event["message"] = m.editable["body"].(string)+"!", m.editable
		m.admin.edit(t, m.editable.id(), m.editable["body"].(string))
	case "PlaceUpdated":
		pinned, _ := m.post["pinnedReply"].(modelObject)
		pins := pinned["id"] != reply.id()
		m.admin.do(t, "setPinned", vars{"messageId": reply.id(), "pinned": pins})
		m.post["pinnedReply"], event["place"] = valueIf(pins, reply), m.post
	}
	return modelObject{"__typename": "Subscription", "postEvents": event}
}

// drawFrom draws an index, since rapid prints what it draws and the model's objects refer to each other.
func drawFrom[T any](t *rapid.T, label string, items []T) T {
	return items[rapid.IntRange(0, len(items)-1).Draw(t, label)]
}

func replyEdge(reply modelObject) modelObject {
	return modelObject{"__typename": "ReplyEdge", "node": reply}
}

func valueIf(condition bool, value any) any {
	if condition {
		return value
	}
	return nil
}

func (o modelObject) id() string { return o["id"].(string) }
