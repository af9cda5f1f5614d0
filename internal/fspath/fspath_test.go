//go:build unix

package fspath

import (
	"os"
	"path/filepath"
	"testing"
)

func TestResolve(t *testing.T) {
	dir := Resolve(t.TempDir())
	if err := os.MkdirAll(dir+"/real/deep", 0o755); err != nil {
		t.Fatal(err)
	}
	for name, target := range map[string]string{"link": "real/deep", "dangling": "link/../new", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"link":            "real/deep",
		"link/a/b/":       "real/deep/a/b",
		"link/../x":       "real/x",
		"dangling":        "real/new",
		"dangling/x":      "real/new/x",
		"missing/../link": "real/deep",
		"loop/x":          "loop/x",
	} {
		if got := Resolve(From(dir, path)); got != dir+"/"+want {
			t.Errorf("Resolve(%s) = %s, want %s", path, got, want)
		}
	}
}

func TestWithinAndDisplay(t *testing.T) {
	for _, c := range []struct {
		path, shown string
		inside      bool
	}{
		{"/a/b", ".", true},
		{"/a/b/..c", "..c", true},
		{"/a/bc", "/a/bc", false},
		{"/a/b/../c", "/a/b/../c", false},
		{"/a", "/a", false},
	} {
		if inside, shown := Within("/a/b", c.path), Display("/a/b", c.path); inside != c.inside || shown != c.shown {
			t.Errorf("%s: inside %v, shown as %s", c.path, inside, shown)
		}
	}
}

func TestURIs(t *testing.T) {
	const path = "/a b/50%/é#1?.go"
	if got, err := FromURI(ToURI(path) + "#L1:2"); got != path || err != nil {
		t.Errorf("round trip gave %q, %v", got, err)
	}
	for _, uri := range []string{"https://example.com/a", "file://other/a", "file:a", "file:///%zz"} {
		if got, err := FromURI(uri); err == nil {
			t.Errorf("FromURI(%s) = %s, want an error", uri, got)
		}
	}
}
