package lsp

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hermes-acp/agentcore/workspace"
	"hermes-acp/checkpoints"
	"hermes-acp/internal/fspath"
)

// document is a file that is open in the editor.
type document struct {
	uri uri.URI
	// path has links resolved.
	path    string
	version int32
	// lines is nil while the text is not followed: it is too large, its positions are
	// ambiguous, or a change was missed. A save is the next chance.
	lines text
	size  int
	// typed is whether it has changed since it was opened or saved.
	typed bool
	// chatID is the session, if this is a chat file.
	chatID string

	// saved is the disk's text when the buffer last came from it or went to it.
	saved fingerprint
	// diverged means that the disk and the buffer have both moved since then.
	diverged bool
	// edited marks unsaved changes that the agent made.
	edited bool
	// expected is the edit that the editor has been sent and has yet to report.
	expected *expectation

	// pending is the last review of the text, moved along with the typing since.
	pending checkpoints.PendingFile
	// reviewed marks a file that has had hunks, which typing may then change or bring back.
	reviewed bool
	// unreviewed marks one whose pending is due to be worked out again.
	unreviewed bool
	// published is whether the editor has diagnostics of ours for it.
	published bool
	// lenses has an entry for each pending hunk.
	lenses []lensCommands
}

// place is a line of an open document.
type place struct {
	doc  *document
	line int
}

func (d *document) name() string { return filepath.Base(d.path) }

func (d *document) setText(content string, c *client) {
	d.lines, d.size, d.pending, d.lenses = nil, len(content), checkpoints.PendingFile{}, nil
	if d.size <= workspace.MaxFileBytes && !isAmbiguous(content) {
		d.lines = c.view(splitText(content))
	}
}

func (d *document) loseTrack() {
	d.lines, d.typed, d.pending, d.lenses = nil, true, checkpoints.PendingFile{}, nil
}

// document returns nil for one that is not open.
func (s *server) document(name uri.URI) *document { return s.documents[s.paths[string(name)]] }

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	path, err := fspath.FromURI(string(item.URI))
	if err != nil || !filepath.IsAbs(path) {
		return // It is not a file, so the agent cannot reach it.
	}
	doc := &document{uri: item.URI, path: fspath.Resolve(path), version: item.Version}
	doc.setText(strings.Clone(item.Text), s.client) // Or it would keep the whole message alive.
	doc.chatID = s.chatID(doc.path)
	if onDisk, ok := readDisk(doc.path); ok {
		doc.saved = fingerprintOf(onDisk)
	}
	if other := s.documents[doc.path]; other != nil {
		delete(s.paths, string(other.uri))
	}
	s.documents[doc.path], s.paths[string(item.URI)] = doc, doc.path
	if s.focus.doc == nil {
		s.moveFocus(place{doc: doc})
	}
	s.announceMove()
	s.reviewDocument(doc)
}

// changeParams stands in for the library's type, which reads a change with a
// broken range as the whole text.
type changeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier `json:"textDocument"`
	ContentChanges []struct {
		Range *protocol.Range `json:"range"`
		Text  string          `json:"text"`
	} `json:"contentChanges"`
}

func (s *server) didChange(params *changeParams) {
	doc := s.document(params.TextDocument.URI)
	if doc == nil {
		return
	}
	defer s.announceMove()
	if params.TextDocument.Version <= doc.version {
		doc.loseTrack()
		s.publish(doc)
		return
	}
	doc.version, doc.typed = params.TextDocument.Version, true
	for _, change := range params.ContentChanges {
		if change.Range == nil {
			doc.setText(change.Text, s.client)
		} else {
			s.changeRange(doc, *change.Range, change.Text)
		}
		doc.expected.observe(doc.lines)
	}
	if doc.reviewed || doc.edited || doc.diverged {
		s.reviewDocument(doc)
	}
}

func (s *server) changeRange(doc *document, r protocol.Range, with string) {
	if doc.lines == nil || !doc.lines.holds(r) || isAmbiguous(with) {
		doc.loseTrack()
		return
	}
	if doc.size += len(with) - len(doc.lines.slice(r, s.client.encoding)); doc.size > workspace.MaxFileBytes {
		doc.loseTrack()
		return
	}
	before := len(doc.lines)
	doc.lines = s.client.view(doc.lines.replace(r, with, s.client.encoding))
	shift := func(line *int) {
		if start, end := int(r.Start.Line), int(r.End.Line); *line > end || *line == end && r.End.Character == 0 {
			*line = max(start, *line+len(doc.lines)-before)
		}
	}
	for i := range doc.pending.Hunks {
		shift(&doc.pending.Hunks[i].NewStart)
		shift(&doc.pending.Hunks[i].NewEnd)
	}
	if s.focus.doc == doc {
		shift(&s.focus.line)
	}
}

// missedChange stops following the document of a change that could not be read.
func (s *server) missedChange(raw []byte) {
	var params struct{ TextDocument struct{ URI uri.URI } }
	_ = json.Unmarshal(raw, &params) // Without a name there is no document to find.
	s.locked(func() {
		if doc := s.document(params.TextDocument.URI); doc != nil {
			doc.loseTrack()
		}
	})
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) {
	doc := s.document(params.TextDocument.URI)
	if doc == nil {
		return
	}
	if onDisk, ok := readDisk(doc.path); ok {
		if doc.saved = fingerprintOf(onDisk); doc.lines == nil {
			doc.setText(onDisk, s.client)
		}
	}
	// Helix saves in the background, so an edit may have come since.
	doc.typed = doc.lines != nil && fingerprintOf(doc.lines.String()) != doc.saved
	doc.edited, doc.diverged = doc.edited && doc.typed, false
	s.publish(doc)
	s.announceMove()
	s.reviewDocument(doc)
	if doc.chatID == "" && s.agent.HasCheckpoints() {
		s.background(func(ctx context.Context) error { return s.agent.Saved(ctx, doc.path) })
	}
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	doc := s.document(params.TextDocument.URI)
	if doc == nil {
		return
	}
	delete(s.documents, doc.path)
	delete(s.paths, string(doc.uri))
	keepChat(doc)
	if doc.published {
		s.publishDiagnostics(doc.uri, nil)
	}
	if s.focus.doc == doc {
		s.focus = place{}
		for _, other := range s.documents {
			s.moveFocus(place{doc: other})
			break
		}
	}
	s.announceMove()
	if doc.reviewed {
		s.reviewEverything()
	}
}

// documentsWhere returns the open documents that match, in the order of their paths.
func (s *server) documentsWhere(match func(*document) bool) (docs []*document) {
	for _, doc := range s.documents {
		if match(doc) {
			docs = append(docs, doc)
		}
	}
	slices.SortFunc(docs, func(a, b *document) int { return strings.Compare(a.path, b.path) })
	return docs
}
