package portal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"hermes-acp/internal/durable"
	"hermes-acp/internal/textfile"
)

// object is untyped, so that keys which only upstream knows are written back.
type object map[string]any

func parseObject(text string) (o object, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !json.Valid([]byte(text)) || decoder.Decode(&o) != nil || o == nil {
		return nil, errors.New("not a JSON object") // the decoder's words could quote a token
	}
	return o, nil
}

// readObject takes a missing or empty file for an empty object.
func readObject(path string) (object, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text := strings.TrimSpace(textfile.Text(data))
	if text == "" {
		return object{}, nil
	}
	o, err := parseObject(text)
	if err != nil {
		return nil, fmt.Errorf("%s is %w. Repair it or move it away, then try again", path, err)
	}
	return o, nil
}

// write keeps to ASCII, as upstream does, which may read the file in the system's code page.
func (o object) write(path string) error {
	data, err := json.MarshalIndent(o, "", "  ")
	if err != nil {
		return err
	}
	var ascii []byte
	for _, unit := range utf16.Encode([]rune(string(data))) {
		if unit < utf8.RuneSelf {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	_ = os.Chmod(path, 0o600) // a file that exists would keep a wider mode
	return durable.WriteThrough(path, append(ascii, '\n'), 0o600)
}

func (o object) text(key string) string {
	text, _ := o[key].(string)
	return strings.TrimSpace(text)
}

func (o object) child(key string) object {
	child, _ := o[key].(map[string]any)
	return child
}

// ensure returns a child, which it adds if there is none.
func (o object) ensure(key string) object {
	if o.child(key) == nil {
		o[key] = map[string]any{}
	}
	return o.child(key)
}

// seconds reads a number, quoted or not. Anything else is 0.
func (o object) seconds(key string) int64 {
	value, _ := json.Number(fmt.Sprint(o[key])).Float64()
	return int64(value)
}

// time reads an ISO time, in UTC unless it says otherwise. Anything else is the zero time.
func (o object) time(key string) time.Time {
	t, err := time.Parse(time.RFC3339, o.text(key))
	if err != nil {
		t, _ = time.Parse(time.RFC3339, o.text(key)+"Z")
	}
	return t
}

func iso(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000+00:00") }
