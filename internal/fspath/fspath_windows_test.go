package fspath

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func TestEverySpellingResolvesToOneName(t *testing.T) {
	dir := filepath.Join(Resolve(t.TempDir()), "Long Folder Name")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(dir+`\File.txt`, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	short := make([]uint16, windows.MAX_PATH)
	if _, err := windows.GetShortPathName(windows.StringToUTF16Ptr(dir), &short[0], windows.MAX_PATH); err != nil {
		t.Fatal(err)
	}
	for _, spelling := range []string{
		dir, strings.ToLower(dir), filepath.ToSlash(dir), `\\?\` + dir, `\\.\` + dir, dir + `\missing\..`, windows.UTF16ToString(short),
	} {
		for name, want := range map[string]string{"FILE.TXT": "File.txt", `new\New.txt`: `new\New.txt`} {
			if got := Resolve(spelling + `\` + name); got != dir+`\`+want {
				t.Errorf(`Resolve(%s\%s) = %s`, spelling, name, got)
			}
		}
	}
	for name, want := range map[string]string{"file.txt.": "File.txt", "file.txt ": "File.txt", ".envrc. ": ".envrc"} {
		if got := Resolve(From(dir, name)); got != dir+`\`+want {
			t.Errorf("Resolve(%q) = %q", name, got)
		}
	}
}

func TestWithinKnowsDrivesAndCase(t *testing.T) {
	for path, want := range map[string]bool{`c:\A\b`: true, `C:/a/b`: true, `D:\a\b`: false, `C:\ab`: false, `\\host\a\b`: false} {
		if got := Within(`C:\a`, path); got != want {
			t.Errorf("Within(%s) = %v", path, got)
		}
	}
}

func TestURIsOfDrivesAndShares(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///C:/a%20b/c.go":    `C:\a b\c.go`,
		"file:///c%3A/a.go":        `C:\a.go`, // as VS Code writes it
		"file://C:/a.go":           `C:\a.go`, // a slash short, as from "file://" + path
		"file://localhost/C:/a.go": `C:\a.go`,
		"file://host/share/a.go":   `\\host\share\a.go`,
	} {
		if got, err := FromURI(uri); got != want || err != nil {
			t.Errorf("FromURI(%s) = %s, %v", uri, got, err)
		}
		if got, err := FromURI(ToURI(want)); got != want || err != nil {
			t.Errorf("%s came back as %s, %v", want, got, err)
		}
	}
}
