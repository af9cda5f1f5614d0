// Package textfile turns a file's bytes into text, and back into the same bytes.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary means that the bytes are not text.
var ErrBinary = errors.New("not a text file")

// Format is how a file stores its text. The zero value is plain UTF-8.
type Format int

// The formats. Latin1 stands for every older encoding: it gives each byte a
// character, so those that an edit does not touch go back as they were.
const (
	UTF8 Format = iota
	UTF8BOM
	UTF16LE
	UTF16BE
	Windows1252
	Latin1
)

func (f Format) String() string {
	return [...]string{"UTF-8", "UTF-8 with a byte-order mark", "UTF-16LE", "UTF-16BE", "Windows-1252", "ISO-8859-1"}[f]
}

func (f Format) encoding() encoding.Encoding {
	return [...]encoding.Encoding{
		unicode.UTF8,
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM),
		unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM),
		charmap.Windows1252,
		charmap.ISO8859_1,
	}[f]
}

// Decode returns the text without its byte-order mark and with its line
// endings, and the first format that encodes that text as exactly data.
func Decode(data []byte) (string, Format, error) {
	formats := []Format{UTF8BOM, Windows1252, Latin1}
	switch {
	case bytes.IndexByte(data, 0) >= 0 || bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")):
		formats = []Format{UTF16LE, UTF16BE}
	case utf8.Valid(data) && !bytes.HasPrefix(data, []byte("\ufeff")):
		return string(data), UTF8, nil
	}
	for _, format := range formats {
		text, err := format.encoding().NewDecoder().Bytes(data)
		if err != nil || bytes.IndexByte(text, 0) >= 0 {
			continue
		}
		if back, err := format.encoding().NewEncoder().Bytes(text); err == nil && bytes.Equal(back, data) {
			return string(text), format, nil
		}
	}
	return "", UTF8, ErrBinary
}

// Encode returns the bytes that store text, or an error if one of its
// characters has no place in the format.
func (f Format) Encode(text string) ([]byte, error) {
	if f == UTF8 {
		return []byte(text), nil
	}
	data, done, err := transform.Bytes(f.encoding().NewEncoder(), []byte(text))
	if err != nil {
		char, _ := utf8.DecodeRuneInString(text[done:])
		return nil, fmt.Errorf("%s cannot store the character %q on line %d", f, char, 1+strings.Count(text[:done], "\n"))
	}
	return data, nil
}

// Text returns the text of a file that is only read, such as a config file, as
// UTF-8 with LF endings.
func Text(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // decoders replace bad input and never fail
	return LF(string(text))
}

// LF turns CRLF line endings into LF.
func LF(text string) string {
	return strings.ReplaceAll(text, "\r\n", "\n")
}
