package interchange

import "github.com/google/uuid"

// handle returns the UUID by which MSDL knows something: its own identity if that is one, and otherwise always the same one for it.
func handle(identity string) string {
	id, err := uuid.Parse(identity)
	if err != nil {
		id = uuid.NewSHA1(uuid.NameSpaceURL, []byte("opfor:"+identity))
	}
	return id.String()
}
