package prompt

import (
	"fmt"
	"strings"
)

// The most that a section may take, in bytes for each hundred tokens of the window.
// At four bytes a token, the project's instructions get a tenth of it.
const (
	projectShare = 40
	sectionShare = 25
	voiceShare   = 12
)

// roomyWindow is where the sections' own limits leave room enough.
const roomyWindow = 100_000

// fit cuts the middle out of a section that would crowd a small window. It counts
// bytes, which follow tokens more closely than characters do.
func (ws Workspace) fit(section string, share int, warn Warn) string {
	limit := ws.Window * share / 100
	if ws.Window == 0 || ws.Window >= roomyWindow || len(section) <= limit {
		return section
	}
	heading, _, _ := strings.Cut(strings.TrimLeft(section, "# "), "\n")
	warn("The model's window is %d tokens, so it was given only the start and end of %.60q.", ws.Window, heading)
	return fmt.Sprintf("%s\n[The middle is left out, to fit your context window.]\n%s",
		strings.ToValidUTF8(section[:limit*7/10], ""), strings.ToValidUTF8(section[len(section)-limit*2/10:], ""))
}
