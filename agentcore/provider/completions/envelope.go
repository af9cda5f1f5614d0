package completions

import (
	"encoding/json"
	"reflect"
	"strings"
	"unicode/utf8"
)

// maxLessons bounds the extra work for a server whose events all differ.
const maxLessons = 4

// envelope is the JSON around an event's text. Most servers repeat it byte for
// byte, and comparing it is much cheaper than decoding it.
type envelope struct {
	before, after string
	lessons       int
}

// open returns the text of an event that matches and needs no unescaping.
func (e *envelope) open(data string) (text string, ok bool) {
	text, starts := strings.CutPrefix(data, e.before)
	text, ends := strings.CutSuffix(text, e.after)
	needsDecoding := func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r == utf8.RuneError }
	return text, e.before != "" && starts && ends && !strings.ContainsFunc(text, needsDecoding)
}

// learn takes the envelope of an event whose content was text, if the decoder
// agrees that it holds nothing else and that other text can take that place.
func (e *envelope) learn(data, text string) {
	at := strings.LastIndex(data, `"`+text+`"`)
	if text == "" || at < 0 || e.lessons == maxLessons {
		return
	}
	e.lessons++
	before, after, other := data[:at+1], data[at+1+len(text):], text+"?"
	var got chunk
	err := json.Unmarshal([]byte(before+other+after), &got)
	if err == nil && reflect.DeepEqual(got, chunk{Object: got.Object, Choices: []choice{{Delta: delta{Content: other}}}}) {
		e.before, e.after = before, after
	}
}
