package lsp

import (
	"context"
	"crypto/sha256"
	"errors"
	"os"
	"strings"

	"go.lsp.dev/protocol"

	"hermes-acp/agentcore/workspace"
	"hermes-acp/internal/textfile"
)

// fingerprint stands for a text, less what editors change as they load one: a
// byte-order mark, the kind of line break, and whether the last line has one.
type fingerprint [sha256.Size]byte

func fingerprintOf(content string) fingerprint {
	return sha256.Sum256([]byte(strings.TrimSuffix(textfile.LF(strings.TrimPrefix(content, "\ufeff")), "\n")))
}

// readDisk returns false unless path is a text file that the agent could edit.
func readDisk(path string) (content string, ok bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > workspace.MaxFileBytes {
		return "", false
	}
	data, err := os.ReadFile(path)
	if err == nil {
		content, _, err = textfile.Decode(data)
	}
	return content, err == nil
}

// catchUp brings a clean buffer up to date with its file, which Helix and Neovim
// do not do by themselves. A buffer with unsaved changes is only marked.
func (s *server) catchUp(ctx context.Context, doc *document) error {
	var saved fingerprint
	var content string
	var version int32
	var followed bool
	s.locked(func() {
		saved, content, version, followed = doc.saved, doc.lines.String(), doc.version, doc.lines != nil
	})
	onDisk, ok := readDisk(doc.path)
	if !ok || !followed {
		return nil
	}
	disk, buffer := fingerprintOf(onDisk), fingerprintOf(content)
	if disk != saved && buffer == saved {
		if err := s.reload(ctx, doc, content, onDisk); err != nil {
			return err
		}
		buffer = disk
	}
	s.locked(func() {
		if doc.saved != saved {
			return // A save has settled it.
		}
		wasDiverged := doc.diverged
		if doc.diverged = disk != saved && disk != buffer; disk == buffer {
			doc.saved, doc.edited = disk, doc.edited && doc.version != version
			s.announceMove()
		}
		if doc.diverged != wasDiverged {
			s.publish(doc)
		}
	})
	return nil
}

func (s *server) reload(ctx context.Context, doc *document, from, to string) error {
	err := s.edit(ctx, doc, replacing(from, to))
	if err == nil && doc.chatID == "" {
		s.locked(func() { s.reviewDocument(doc) })
		s.tell(protocol.MessageTypeInfo, doc.name()+" changed on disk. Reload it before you save.")
	}
	return err
}

// catchUpAll leaves alone a buffer that cannot be edited just now: the next read tries again.
func (s *server) catchUpAll(ctx context.Context) {
	var docs []*document
	s.locked(func() { docs = s.documentsWhere(func(doc *document) bool { return doc.chatID == "" }) })
	for _, doc := range docs {
		if err := s.catchUp(ctx, doc); errors.Is(err, context.Canceled) {
			return
		}
	}
}

// replacing is a change that holds only while the text is still from.
func replacing(from, to string) func(string) (string, error) {
	return func(now string) (string, error) {
		if now != from {
			return "", workspace.ErrChanged
		}
		return withBreaksOf(now, to), nil
	}
}

// withBreaksOf gives content the kind of line break that all of model has, since
// some editors keep one kind for a whole buffer.
func withBreaksOf(model, content string) string {
	switch breaks := strings.Count(model, "\n"); {
	case breaks == 0:
	case strings.Count(model, "\r\n") == breaks:
		return strings.ReplaceAll(textfile.LF(content), "\n", "\r\n")
	case !strings.Contains(model, "\r\n"):
		return textfile.LF(content)
	}
	return content
}
