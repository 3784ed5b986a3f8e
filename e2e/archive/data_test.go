package archive

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDataAndFormatsMoveWhole(t *testing.T) {
	onEachStack(t, func(t *testing.T, from *site) {
		from.importText(`{"type":"user","id":"ada","data":{"z":1,"badge":"<b>\u2028\u0000"}}`)
		old := from.serve()
		root, ada := old.as("root"), old.as("ada")
		room := mutate(t, root, "createRoom", vars{"title": "Launch", "key": "launch", "data": []int{1, 2}})
		post := mutate(t, root, "createPost", vars{"key": "p", "body": "*p*", "format": "MARKDOWN", "data": "text", "trustedData": false})
		mutate(t, root, "addComment", vars{"roomId": room, "body": "", "trustedData": vars{"gift": 9007199254740993}})
		mutate(t, root, "sendDirectMessage", vars{"toUserId": userID(t, ada), "body": "`x`", "format": "MARKDOWN", "data": vars{}})
		mutate(t, root, "setBlockedWords", vars{"words": []string{"rutabaga"}})
		mutate(t, ada, "addReply", vars{"postId": post, "body": "rutabaga"})
		mutate(t, ada, "deleteMessage", vars{"id": mutate(t, ada, "addReply", vars{"postId": post, "body": "x", "data": "Regretted"})})
		export, to := from.export(), newSite(t, from.stack.other())

		to.importText(export)

		assert.Equal(t, export, to.export())
		assert.Contains(t, export, `"heldBecause":"BLOCKED_WORD"`)
		assert.NotContains(t, export, "Regretted")
		const everything = `{ viewer { user { data } chats { nodes { messages { nodes { ...m } } } } } post(key: "p") { ...m }
			room(key: "launch") { data comments { nodes { ...m } } } } fragment m on Message { format bodyHtml data trustedData }`
		seen := ada.Must(t, everything, nil).Raw
		assert.Equal(t, seen, to.serve().as("ada").Must(t, everything, nil).Raw)
		assert.Contains(t, seen, `{"gift":9007199254740993}`)
	})
}

func TestNewFieldsThatAreNotValidAreNamed(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite)
	for fields, message := range map[string]string{
		`"format":"HTML"`: "format must be one of [PLAIN MARKDOWN]", `"format":1`: "format must be a string",
		`"data":"` + strings.Repeat("a", 5000) + `"`: "data is larger than 4096 bytes",
		`"heldBecause":"CHECK"`:                      "heldBecause needs held", `"formerKeys":["a"]`: "formerKeys is not a field of a reply",
	} {
		got := s.run(heldPost+`{"type":"reply","id":"r","post":"p","body":"x","createdAt":"2020-01-02T00:00:00Z",`+fields+"}", "import", "-")
		assert.True(t, got.failed, message)
		assert.Contains(t, got.stderr, "line 2: "+message)
	}
}
