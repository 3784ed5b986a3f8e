package graph

// Message is a post or a reply.
type Message struct {
	ID        string
	Body      string
	CreatedAt string
	EditedAt  *string
	IsDeleted bool
	LikeCount int
	AuthorID  string
	// Writer is the author of a message that was just written, so that neither its answer nor its event loads them.
	Writer *User
}
