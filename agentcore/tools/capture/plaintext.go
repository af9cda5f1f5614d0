package capture

import "strings"

// escapeFilter removes ECMA-48 escape sequences and control characters from a
// stream, wherever it is split. Its value is the part of a sequence it is in.
type escapeFilter uint8

const (
	inText escapeFilter = iota
	inEscape
	inIntermediate
	inControlSequence
	inControlString
)

const (
	bell   = 0x07
	escape = 0x1b
	del    = 0x7f
)

func (f *escapeFilter) appendText(text, raw []byte) []byte {
	state := *f
	for _, b := range raw {
		switch {
		case state == inText && (b >= ' ' && b != del || b == '\t' || b == '\r'):
			text = append(text, b)
		case b == '\n': // so a stray escape in binary output hides one line at most
			text, state = append(text, b), inText
		default:
			state = state.next(b)
		}
	}
	*f = state
	return text
}

func (f escapeFilter) next(b byte) escapeFilter {
	switch {
	case b == escape:
		return inEscape
	case f == inEscape && b == '[', f == inControlSequence && b < '@':
		return inControlSequence
	case f == inEscape && strings.IndexByte("]PX^_", b) >= 0, f == inControlString && b != bell:
		return inControlString
	case (f == inEscape || f == inIntermediate) && b >= ' ' && b < '0':
		return inIntermediate
	}
	return inText
}

// plainText returns valid UTF-8 that is no longer than text. Of a line that
// was redrawn, like a progress bar, it keeps the last version.
func plainText(text []byte) string {
	var plain strings.Builder
	plain.Grow(len(text) + 1)
	for line := range strings.SplitSeq(strings.ToValidUTF8(string(text), "?"), "\n") {
		line = strings.TrimRight(line, "\r")
		plain.WriteString(line[strings.LastIndexByte(line, '\r')+1:])
		plain.WriteByte('\n')
	}
	return strings.TrimRight(plain.String(), "\n")
}
