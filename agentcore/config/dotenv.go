package config

import (
	"fmt"
	"strings"
	"unicode"
)

// parseDotEnv reads python-dotenv's dialect from text with LF line ends. Its
// errors give a line number and none of the text.
func parseDotEnv(text string) (map[string]string, error) {
	env := map[string]string{}
	room := maxFileBytes // for what variables expand to
	resolve := func(reference string) (string, bool) {
		name, fallback, _ := strings.Cut(reference, ":-")
		value, ok := lookupEnv(env, name)
		if !ok {
			value = fallback
		}
		room -= len(value)
		return value, room >= 0 && !strings.Contains(name, ":")
	}
	all, err := statements(text)
	if err != nil {
		return nil, err
	}
	for _, s := range all {
		env[s.name] = replaceReferences(s.value, resolve)
	}
	if room < 0 {
		return nil, fmt.Errorf("its variables expand to more than %d bytes", maxFileBytes)
	}
	return env, nil
}

// statement sets a variable. Its value is not expanded, and it ends before its last line feed.
type statement struct {
	name, value string
	start, end  int
}

func statements(text string) (all []statement, err error) {
	for s := (envScanner{text}); s.skip(unicode.IsSpace); {
		start := len(text) - len(s.rest)
		name, value, ok := s.binding()
		if !ok {
			return nil, fmt.Errorf("line %d: expected NAME=value, with any quotes closed", 1+strings.Count(text[:start], "\n"))
		}
		if name != "" {
			all = append(all, statement{name, value, start, len(text) - len(s.rest)})
		}
	}
	return all, nil
}

type envScanner struct{ rest string }

func isBlankInLine(r rune) bool { return r != '\n' && unicode.IsSpace(r) }

// skip passes over matching characters and reports whether any text is left.
func (s *envScanner) skip(match func(rune) bool) bool {
	s.rest = strings.TrimLeftFunc(s.rest, match)
	return s.rest != ""
}

func (s *envScanner) until(stop func(rune) bool) string {
	before := s.rest
	s.skip(func(r rune) bool { return !stop(r) })
	return before[:len(before)-len(s.rest)]
}

func (s *envScanner) restOfLine() string { return s.until(func(r rune) bool { return r == '\n' }) }

func (s *envScanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// binding reads one statement. The name is empty if the statement sets nothing.
func (s *envScanner) binding() (name, value string, ok bool) {
	if s.accept("export ") || s.accept("export\t") {
		s.skip(isBlankInLine)
	}
	name = strings.Trim(s.until(func(r rune) bool { return r == '=' || r == '#' || unicode.IsSpace(r) }), "'")
	s.skip(isBlankInLine)
	if !s.accept("=") {
		return "", "", s.endOfLine()
	}
	s.skip(isBlankInLine)
	switch {
	case s.accept(`'`):
		value, ok = s.quoted('\'', `\'`, `\'`)
	case s.accept(`"`):
		value, ok = s.quoted('"', `\'"abfnrtv`, "\\'\"\a\b\f\n\r\t\v")
	default:
		value, ok = withoutComment(s.restOfLine()), true
	}
	return name, value, ok && name != "" && s.endOfLine()
}

func (s *envScanner) endOfLine() bool {
	s.skip(isBlankInLine)
	tail := s.restOfLine()
	return tail == "" || tail[0] == '#'
}

// quoted reads up to the closing quote. A backslash before escapes[i] means meanings[i].
func (s *envScanner) quoted(quote byte, escapes, meanings string) (string, bool) {
	var value []byte
	for i := 0; i < len(s.rest); i++ {
		c := s.rest[i]
		if c == quote {
			s.rest = s.rest[i+1:]
			return string(value), true
		}
		if c == '\\' && i+1 < len(s.rest) {
			if escape := strings.IndexByte(escapes, s.rest[i+1]); escape >= 0 {
				c = meanings[escape]
				i++
			}
		}
		value = append(value, c)
	}
	return "", false
}

func withoutComment(value string) string {
	previous := 'x'
	for i, r := range value {
		if r == '#' && unicode.IsSpace(previous) {
			value = value[:i]
			break
		}
		previous = r
	}
	return strings.TrimRightFunc(value, unicode.IsSpace)
}
