package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"hermes-acp/agentcore/workspace"
	"hermes-acp/internal/fspath"
)

var errDiverged = errors.New("it has unsaved changes and has also changed on disk; save or reload it")

// buffers is one reader's view of the open documents. Other files are left to the disk.
type buffers struct {
	server *server

	mu sync.Mutex
	// read holds the text last given out. A write to anything else would overwrite typing.
	read map[string]fingerprint
	// landed holds a write's text until it is read back, so that what the user
	// types just after it is not recorded as the agent's.
	landed map[string]string
}

func (s *server) newBuffers() *buffers {
	return &buffers{server: s, read: map[string]fingerprint{}, landed: map[string]string{}}
}

// ExactBuffers implements [workspace.Exact].
func (*buffers) ExactBuffers() {}

// UnsavedPaths implements [agentcore.UnsavedLister]. Clean documents are restored
// through the editor too, so it lists them all.
func (b *buffers) UnsavedPaths(context.Context) (paths []string, known bool) {
	b.server.locked(func() { paths = slices.Collect(maps.Keys(b.server.documents)) })
	return paths, true
}

// findDocument returns nil for a file that is not open.
func (s *server) findDocument(path string) (doc *document) {
	path = fspath.Resolve(path)
	s.locked(func() { doc = s.documents[path] })
	return doc
}

// ReadBuffer implements [workspace.Buffers].
func (b *buffers) ReadBuffer(ctx context.Context, path string) (string, error) {
	doc := b.server.findDocument(path)
	if doc == nil {
		return "", errors.ErrUnsupported
	}
	content, err := b.server.currentText(ctx, doc)
	b.mu.Lock()
	defer b.mu.Unlock()
	if landed, ok := b.landed[doc.path]; ok {
		delete(b.landed, doc.path)
		content, err = landed, nil
	}
	b.read[doc.path] = fingerprintOf(content)
	return content, err
}

// currentText returns [errors.ErrUnsupported] where the disk is the better source.
func (s *server) currentText(ctx context.Context, doc *document) (content string, err error) {
	if err := s.catchUp(ctx, doc); err != nil && !errors.Is(err, workspace.ErrChanged) {
		return "", err
	}
	onDisk, exists := readDisk(doc.path)
	s.locked(func() {
		content = doc.lines.String()
		clean := fingerprintOf(content) == doc.saved
		switch {
		case doc.lines == nil && doc.typed:
			err = errNotFollowed
		case doc.diverged:
			err = errDiverged
		case doc.lines == nil, clean && (!exists || !s.client.versionedEdits):
			err = errors.ErrUnsupported
		case clean && fingerprintOf(onDisk) == doc.saved:
			content = onDisk // The editor may have added a last line break, which is not typing.
		}
	})
	return content, err
}

// WriteBuffer implements [workspace.Buffers].
func (b *buffers) WriteBuffer(ctx context.Context, path, content string) error {
	doc := b.server.findDocument(path)
	if doc == nil {
		return workspace.ErrChanged
	}
	b.mu.Lock()
	read := b.read[doc.path]
	b.mu.Unlock()
	err := b.server.edit(ctx, doc, func(now string) (string, error) {
		if fingerprintOf(now) != read {
			return "", workspace.ErrChanged
		}
		return withBreaksOf(now, content), nil
	})
	if err != nil {
		return err
	}
	b.server.locked(func() {
		doc.edited = fingerprintOf(content) != doc.saved
		b.server.reviewDocument(doc)
	})
	b.mu.Lock()
	defer b.mu.Unlock()
	b.landed[doc.path] = content
	return nil
}

// AwaitSave implements [agentcore.SaveWaiter]. LSP cannot
// ask an editor to save, and writing behind it would make its next save fail.
func (b *buffers) AwaitSave(ctx context.Context, command string) {
	s := b.server
	unsaved := func() []*document { return s.documentsWhere(func(doc *document) bool { return doc.edited }) }
	var names string
	if s.locked(func() { names = listNames(unsaved()) }); names == "" {
		return
	}
	ctx, settled := context.WithCancel(ctx)
	defer settled()
	go func() {
		s.await(ctx, func() bool { return len(unsaved()) == 0 })
		settled()
	}()
	// Not a dialog, which would stand between the user and saving. Every outcome lets the call go on.
	_, _ = s.offer(ctx, &question{
		text:    fmt.Sprintf("Save %s for the next command", names),
		detail:  command,
		options: []string{"Run it without saving"},
	})
}

func listNames(docs []*document) string {
	const most = 3
	var names []string
	for _, doc := range docs[:min(len(docs), most)] {
		names = append(names, doc.name())
	}
	if len(docs) > most {
		names = append(names, fmt.Sprint("and ", len(docs)-most, " more"))
	}
	return strings.Join(names, ", ")
}
