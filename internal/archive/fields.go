package archive

import (
	"reflect"
	"slices"
	"strings"

	"github.com/parley/parley/internal/domain"
)

const (
	messageFields = " body format data trustedData author mentions createdAt editedAt deleted"
	settingFields = " locked slowModeSeconds requiresApproval"
)

// ownFields are what each type of record may have outside an export.
var ownFields = map[recordType][]string{
	typeSpace:         strings.Fields("type id key name private onlyMembersWrite data createdAt"),
	typeMember:        strings.Fields("type space user role data createdAt"),
	typeUser:          strings.Fields("type id name avatarUrl profileUrl guest data"),
	typePost:          strings.Fields("type id key space" + messageFields + settingFields),
	typeReply:         strings.Fields("type id post replyTo held heldBecause pinned" + messageFields),
	typeRoom:          strings.Fields("type id key space title host data createdAt" + settingFields),
	typeComment:       strings.Fields("type id room replyTo held heldBecause pinned" + messageFields),
	typeChat:          strings.Fields("type id users createdAt"),
	typeDirectMessage: strings.Fields("type id chat" + messageFields),
}

// checkFields refuses a field of another type of record, whose value would be lost without a word.
func (r *record) checkFields() error {
	own, known := ownFields[r.Type]
	if !known {
		return nil
	}
	values := reflect.ValueOf(r).Elem()
	for i := range values.NumField() {
		if values.Field(i).IsZero() {
			continue
		}
		if name := fieldNames[i]; !slices.Contains(own, name) {
			return domain.Invalid(name, "is not a field of a %s", r.Type)
		}
	}
	return nil
}

var fieldNames = collect(reflect.VisibleFields(reflect.TypeFor[record]()), func(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
})
