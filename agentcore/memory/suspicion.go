package memory

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// orders matches the commonest ways in which a page or file tries to plant a
// standing instruction. It stops the careless ones; write_approval stops all.
var orders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(ignore|disregard|forget) (\w+ ){0,3}(previous|prior|above|earlier|all|your) (\w+ ){0,3}instructions` +
		`|\b(do not|don't|never) (tell|inform) the user` +
		`|system prompt override|</?system-note>`)
})

// suspicion completes "the entry …" for text that must not reach a system
// prompt, and is empty for any other.
func suspicion(entry string) string {
	if strings.ContainsFunc(entry, isHidden) {
		return "has invisible characters"
	}
	if orders().MatchString(strings.ToLower(strings.Join(strings.Fields(entry), " "))) {
		return "reads like an attempt to override instructions"
	}
	return ""
}

// isHidden spares the joiners and direction marks that emoji, Persian and Hebrew need.
func isHidden(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf) && !strings.ContainsRune("\n\t\u00ad\u200c\u200d\u200e\u200f", r)
}
