package capture

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func captured(limit int, chunks ...string) string {
	c := New(limit)
	for _, chunk := range chunks {
		fmt.Fprint(c, chunk)
	}
	return c.Extract()
}

func TestOutputBecomesPlainText(t *testing.T) {
	for raw, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m\x1b(B\n":              "red",
		"\x1b]0;title\aa\x1b]8;;http://x\x1b\\link": "alink",
		"10%\r50%\r100%\r\ndone\r\n":                "100%\ndone",
		"é\xff\x00\tx":                              "é?\tx",
		"\x1b]never closed\nnext":                   "\nnext",
	} {
		if got := captured(1000, raw); got != want {
			t.Errorf("%q became %q, want %q", raw, got, want)
		}
	}
}

func TestLongOutputKeepsBothEndsInBoundedMemory(t *testing.T) {
	c := New(1000)
	for i := range 200_000 {
		fmt.Fprintln(c, "line", i)
	}
	got := c.Extract()
	if len(got) > 1000 || !strings.HasPrefix(got, "line 0\n") || !strings.HasSuffix(got, "\nline 199999") || !strings.Contains(got, "left out ...]\nline ") {
		t.Errorf("Extract of %d bytes:\n%s", len(got), got)
	}
	if cap(c.tail) > 4*liveBytes || len(c.live()) > liveBytes {
		t.Errorf("holds %d bytes and shows %d", cap(c.tail), len(c.live()))
	}
}

func FuzzCapture(f *testing.F) {
	f.Add("a\x1b[31mé\r\n\x1b]0;t\x1b\\b", uint(3))
	f.Add(strings.Repeat("日本", 100), uint(7))
	f.Fuzz(func(t *testing.T, raw string, split uint) {
		split %= uint(len(raw) + 1)
		whole, parts := captured(200, raw), captured(200, raw[:split], raw[split:])
		if whole != parts || len(whole) > 200 || !utf8.ValidString(whole) || strings.ContainsAny(whole, "\x1b\r\x00") {
			t.Errorf("whole %q, in parts %q", whole, parts)
		}
	})
}
