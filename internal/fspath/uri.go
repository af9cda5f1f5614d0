package fspath

import (
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

// FromURI returns the path that a file: URI names. A query or fragment, such
// as an editor's line range, is dropped.
func FromURI(uri string) (string, error) {
	u, err := url.Parse(uri)
	if err != nil {
		return "", fmt.Errorf("read file URI: %w", err)
	}
	if u.Scheme != "file" || u.Path == "" {
		return "", fmt.Errorf("%q does not name a file: expected file:///path", uri)
	}
	path := u.Path
	if filepath.VolumeName(u.Host) != "" {
		path = u.Host + path // "file://C:/src" on Windows
	} else if u.Host != "" && u.Host != "localhost" {
		if runtime.GOOS != "windows" {
			return "", fmt.Errorf("%q names a file on another machine", uri)
		}
		path = "//" + u.Host + path
	} else if filepath.VolumeName(path[1:]) != "" {
		path = path[1:] // "/C:/src" on Windows
	}
	if drive := filepath.VolumeName(path); len(drive) == len("C:") {
		path = strings.ToUpper(drive) + path[len(drive):] // editors differ on its case
	}
	return filepath.Clean(filepath.FromSlash(path)), nil
}

// ToURI returns the file: URI of an absolute path.
func ToURI(path string) string {
	u := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if share, ok := strings.CutPrefix(u.Path, "//"); ok && runtime.GOOS == "windows" {
		u.Host, u.Path, _ = strings.Cut(share, "/")
	}
	if !strings.HasPrefix(u.Path, "/") {
		u.Path = "/" + u.Path
	}
	return u.String()
}
