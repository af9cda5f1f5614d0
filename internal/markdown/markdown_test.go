package markdown

import "testing"

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Escape("![x](http://h)\n<b>"), `\!\[x\](http://h) \<b\>`},
		{Escape("_max_turns_"), `\_max_turns\_`},
		{Code("a.go"), "`a.go`"},
		{Code("`a``"), "``` `a`` ```"},
		{Fence("sh", "x\n````\ny\n"), "`````sh\nx\n````\ny\n`````"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
