package search

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"hermes-acp/internal/textfile"
)

const (
	maxFileBytes = 64 << 20
	// sniffBytes is how much of a file is read to tell whether it is text.
	sniffBytes = 64 << 10
)

var (
	errTooLarge = errors.New("over 64 MB; use grep")
	buffers     = sync.Pool{New: func() any { return new(make([]byte, 0, 4*sniffBytes)) }}
)

// withText lends a file's text to use. It does nothing for a binary file.
func withText(path string, use func(text []byte)) error {
	file, err := open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)

	n, err := io.ReadFull(file, (*buffer)[:sniffBytes])
	data := (*buffer)[:n]
	wide := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	if !wide && bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	if err == nil {
		data, err = readRest(path, file, data)
		*buffer = data
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) && err != nil {
		return err
	}
	if !wide {
		use(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")))
	} else if text, _, err := textfile.Decode(data); err == nil {
		use([]byte(text))
	}
	return nil
}

func readRest(path string, file io.Reader, data []byte) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return data, err
	}
	if info.Size() > maxFileBytes {
		return data, errTooLarge
	}
	start, size := len(data), max(int(info.Size()), len(data))
	data = slices.Grow(data, size-start)
	n, err := io.ReadFull(file, data[start:size])
	return data[:start+n], err
}
