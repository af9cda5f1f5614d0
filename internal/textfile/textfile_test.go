package textfile

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

var samples = []struct {
	data, text string
	format     Format
}{
	{"", "", UTF8},
	{"é\r\n", "é\r\n", UTF8},
	{"\xef\xbb\xbf", "", UTF8BOM},
	{"\xef\xbb\xbfé\n", "é\n", UTF8BOM},
	{"\xff\xfe", "", UTF16LE},
	{"\xff\xfe\xe9\x00\n\x00", "é\n", UTF16LE},
	{"\xfe\xff\x00\xe9\x00\n", "é\n", UTF16BE},
	{"\x93caf\xe9\x94", "“café”", Windows1252},
	{"\x81\xe9", "\u0081é", Latin1},
}

func TestDecode(t *testing.T) {
	for _, sample := range samples {
		text, format, err := Decode([]byte(sample.data))
		if text != sample.text || format != sample.format || err != nil {
			t.Errorf("Decode(%q) = %q, %v, %v; want %q, %v", sample.data, text, format, err, sample.text, sample.format)
		}
	}
	for _, data := range []string{"\x7fELF\x00", "\xff\xfea", "\xff\xfe\x00\x00a\x00\x00\x00"} {
		if _, _, err := Decode([]byte(data)); !errors.Is(err, ErrBinary) {
			t.Errorf("Decode(%q): %v, want ErrBinary", data, err)
		}
	}
}

func TestEncodeNamesWhatItCannotStore(t *testing.T) {
	_, err := Windows1252.Encode("café\n→")
	if err == nil || !strings.Contains(err.Error(), "'→' on line 2") {
		t.Errorf("got %v", err)
	}
}

func TestText(t *testing.T) {
	for _, data := range []string{"é\r\n", "\xef\xbb\xbfé\n", "\xff\xfe\xe9\x00\r\x00\n\x00"} {
		if got := Text([]byte(data)); got != "é\n" {
			t.Errorf("Text(%q) = %q", data, got)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample.data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, format, err := Decode(data)
		if err != nil {
			return
		}
		if back, err := format.Encode(text); err != nil || !bytes.Equal(back, data) {
			t.Errorf("%q came back as %q, %v", data, back, err)
		}
	})
}
