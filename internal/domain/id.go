package domain

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
)

// Type is the prefix of a global ID, which keeps IDs unique across GraphQL types.
type Type string

// The types of global IDs. Clients store these, so they never change.
const (
	TypeUser          Type = "user"
	TypePost          Type = "post"
	TypeReply         Type = "reply"
	TypeConversation  Type = "conversation"
	TypeRoom          Type = "room"
	TypeComment       Type = "comment"
	TypeChat          Type = "chat"
	TypeDirectMessage Type = "dm"
	TypeNotification  Type = "notification"
	TypeViewer        Type = "viewer"
	TypeReminder      Type = "reminder"
	TypeSettings      Type = "settings"
	TypeReviewItem    Type = "review"
	TypeBan           Type = "ban"
	TypeNotice        Type = "notice"
	TypeSpace         Type = "space"
	TypeMember        Type = "member"
	TypeReaction      Type = "reaction"
	TypeRules         Type = "rules"
	TypeNoticeCount   Type = "topic"
	TypeFollowing     Type = "following"
	TypeRemoval       Type = "removal"
)

// idLengths is how many numbers an ID of each type holds.
var idLengths = map[Type]int{
	TypeUser: 1, TypePost: 1, TypeRoom: 1, TypeChat: 1, TypeViewer: 1, TypeSettings: 1, TypeSpace: 1, TypeRules: 1,
	TypeReply: 2, TypeConversation: 2, TypeComment: 2, TypeDirectMessage: 2,
	TypeNotification: 2, TypeReminder: 2, TypeReviewItem: 2, TypeBan: 2, TypeNotice: 2, TypeNoticeCount: 2, TypeMember: 2, TypeReaction: 2,
	TypeFollowing: 2, TypeRemoval: 2,
}

// GlobalID names an object to clients. Owner is a place or a user, and Number counts within it.
type GlobalID struct {
	Type   Type
	Owner  int64
	Number int64
}

func (id GlobalID) String() string {
	numbers := [...]int64{id.Owner, id.Number}
	return encodeToken(string(id.Type), numbers[:idLengths[id.Type]]...)
}

// ParseID reads an ID that must be of one of the types, or of any when none is given.
func ParseID(field, text string, types ...Type) (GlobalID, error) {
	prefix, _, _ := strings.Cut(text, "_")
	length, known := idLengths[Type(prefix)]
	var numbers [2]int64
	if !known || !decodeToken(text, prefix, numbers[:length]) {
		return GlobalID{}, Invalid(field, "is not a valid ID")
	}
	if len(types) > 0 && !slices.Contains(types, Type(prefix)) {
		return GlobalID{}, Invalid(field, "is the ID of a %s, and must be one of %v", prefix, types)
	}
	return GlobalID{Type: Type(prefix), Owner: numbers[0], Number: numbers[1]}, nil
}

// maxNumber bounds every number in an ID or a cursor, leaving room to add to it.
const maxNumber = 1 << 62

// RandomID returns an ID that no other node or database will make. It is no secret.
func RandomID() int64 { return 1 + rand.Int64N(maxNumber-1) } //nolint:gosec // Unique is enough.

// DerivedID returns the ID that every node and database gives to the same names.
func DerivedID(names ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(names, "\x00")))
	return 1 + int64(binary.BigEndian.Uint64(sum[:])%(maxNumber-1)) //nolint:gosec // Below maxNumber.
}

func encodeToken(prefix string, numbers ...int64) string {
	raw := make([]byte, 0, 24)
	for _, number := range numbers {
		raw = binary.BigEndian.AppendUint64(raw, uint64(number)) //nolint:gosec // Never negative.
	}
	text := append(append(make([]byte, 0, 64), prefix...), '_')
	return string(base64.RawURLEncoding.AppendEncode(text, raw))
}

var strictBase64 = base64.RawURLEncoding.Strict()

// decodeToken fills numbers, and accepts only the one spelling that encodeToken gives them.
func decodeToken(text, prefix string, numbers []int64) bool {
	encoded, hasPrefix := strings.CutPrefix(text, prefix+"_")
	// Even a strict decoder passes over line breaks, which only the length shows.
	if !hasPrefix || len(encoded) != strictBase64.EncodedLen(8*len(numbers)) {
		return false
	}
	raw, err := strictBase64.AppendDecode(make([]byte, 0, 24), []byte(encoded))
	if err != nil || len(raw) != 8*len(numbers) {
		return false
	}
	for i := range numbers {
		number := binary.BigEndian.Uint64(raw[8*i:])
		if number >= maxNumber {
			return false
		}
		numbers[i] = int64(number)
	}
	return true
}
