// Package redact hides secrets in text that is about to be logged or shown.
package redact

import (
	"slices"
	"strings"
)

// Text masks what looks like a key, token or password. It leaves source code
// that merely names one alone, and JSON text stays valid.
func Text(text string) string { return Replace(text, nil) }

// Replace is [Text] with the caller's mask for every secret, unless that is nil.
func Replace(text string, mask func(secret string) string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		if text[at] == '\\' { // The n of \n starts no word.
			at += escapeLength(text[at:])
			continue
		}
		length := run(text[at:], isWordByte)
		if length == 0 {
			at++
			continue
		}
		skip, secret, fitting := secretAt(text[at:], length)
		if secret == 0 {
			at += length
			continue
		}
		at += skip
		out.WriteString(text[copied:at])
		if mask != nil {
			fitting = mask
		}
		out.WriteString(fitting(text[at : at+secret]))
		at += secret
		copied = at
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// Mask hides a value that is known to be secret. A long one keeps its ends, to tell it from others.
func Mask(secret string) string {
	letters := []rune(secret)
	if len(letters) < 18 {
		return hide(secret)
	}
	return string(letters[:6]) + "..." + string(letters[len(letters)-4:])
}

func hide(string) string { return "***" }

// IsSecretName reports whether a variable, field or header of this name holds a secret.
func IsSecretName(name string) bool {
	for _, ending := range [...]string{"key", "token", "secret", "password", "passwd", "passphrase", "credential", "credentials", "auth", "authorization", "cookie"} {
		start := len(name) - len(ending)
		if start < 0 || name[start]|0x20 != ending[0] || !strings.EqualFold(name[start:], ending) {
			continue
		}
		if ending != "key" {
			return true
		}
		// Most keys index something, and open nothing.
		kind := strings.ToLower(strings.TrimRight(name[:start], "_-"))
		return strings.HasSuffix(name, "_KEY") || slices.ContainsFunc([]string{"api", "access", "secret", "private"},
			func(word string) bool { return strings.HasSuffix(kind, word) })
	}
	return false
}

func escapeLength(text string) int {
	switch {
	case strings.HasPrefix(text, `\u`):
		return 2 + run(text[2:min(6, len(text))], isWordByte)
	case len(text) > 1 && strings.IndexByte(`\bfnrt`, text[1]) >= 0:
		return 2
	}
	return 1
}

// run counts the matching bytes that text starts with.
func run(text string, match func(byte) bool) int {
	for i := range len(text) {
		if !match(text[i]) {
			return i
		}
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '-'
}
