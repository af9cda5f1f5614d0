package textfile

import (
	"fmt"
	"os"
	"strings"
	"unicode/utf8"
)

// Read returns the [Text] of a regular file of at most limit bytes. A file that
// is not text is an error that names the line, so that nobody rewrites it.
func Read(path string, limit int64) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return "", fmt.Errorf("%s is over %d KB. Shorten it", path, limit>>10)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, number := strings.ReplaceAll(Text(data), "\r", "\n"), 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", fmt.Errorf("%s: line %d is not UTF-8 text. Save the file as UTF-8", path, number)
		}
	}
	return text, nil
}
