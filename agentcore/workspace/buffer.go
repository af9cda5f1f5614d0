package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"hermes-acp/internal/textfile"
)

const (
	byteOrderMark = "\ufeff"
	undecodable   = "\ufffd"
)

// buffer is what the editor said of a file.
type buffer struct {
	// path is the name under which the editor may be given new text. It is empty
	// if the editor has no current view of the file.
	path string
	// text is exactly as the editor gave it.
	text string
	// exact is true if it comes from [Exact] buffers.
	exact bool
}

// consultEditor lays the editor's text over the disk's, where it is newer.
func (w *Workspace) consultEditor(ctx context.Context, file *File) {
	path, inside := w.EditorPath(file.Path)
	w.consultBuffer(ctx, file, path, inside)
	// The user may have opened the file by the name of a link to it.
	if !w.exact && !file.Unsaved && file.Doubt == nil && file.given != path && file.given != file.Path {
		alias := *file
		if w.consultBuffer(ctx, &alias, file.given, false); alias.Unsaved {
			*file = alias
		}
	}
}

func (w *Workspace) consultBuffer(ctx context.Context, file *File, path string, inside bool) {
	raw, err := w.buffers.ReadBuffer(ctx, path)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return
	case errors.Is(err, fs.ErrNotExist):
		w.judge(path, file.Text, file.Text)
		if inside && !file.Exists {
			file.buffer.path = path
		}
		return
	case err != nil:
		// Editors refuse paths outside the project, and some have no code for "not found".
		if inside && file.Exists || w.exact {
			file.Doubt = fmt.Errorf("The editor could not say whether %s has unsaved changes (%w). Try again, or ask the user to look at it.", w.Display(path), err)
		}
		return
	}
	text := textfile.LF(strings.TrimPrefix(raw, byteOrderMark))
	onDisk, inBuffer := file.comparable(text)
	state := w.judge(path, onDisk, inBuffer)
	if state == dirty || state == diverged || state == inStep && (inside || w.exact) {
		file.buffer = buffer{path, raw, w.exact}
	}
	if state == dirty || state == diverged {
		file.Exists, file.Unsaved, file.Text = true, true, text
	}
	switch {
	case state == diverged:
		file.Doubt = fmt.Errorf("Conflict: %s has unsaved changes in the editor and has also changed on disk. Ask the user to save or reload it.", w.Display(path))
	case file.Unsaved && file.garbledIn(text):
		file.Doubt = fmt.Errorf("Conflict: %s has unsaved changes in an editor that cannot decode %s. Ask the user to reopen it in that encoding.", w.Display(path), file.Format)
	}
}

// garbledIn reports whether the editor took bytes of another encoding for UTF-8.
func (f *File) garbledIn(buffer string) bool {
	return f.Format != textfile.UTF8 && strings.Contains(buffer, undecodable) && !strings.Contains(f.diskText, undecodable)
}

// comparable returns the disk's text and the buffer's in a form that is equal
// if the user has typed nothing. A garbled buffer is compared by what is left of
// both, since decoders differ in how many marks they give a bad sequence.
func (f *File) comparable(buffer string) (string, string) {
	if !f.garbledIn(buffer) {
		return f.Text, buffer
	}
	legible := func(text string) string { return strings.ReplaceAll(text, undecodable, "") }
	disk := strings.ToValidUTF8(strings.TrimPrefix(string(f.disk.Data), byteOrderMark), undecodable)
	return legible(textfile.LF(disk)), legible(buffer)
}

// withText returns text as the buffer would hold it.
func (b buffer) withText(text string) string {
	original, marked := strings.CutPrefix(b.text, byteOrderMark)
	if text = keepEndings(original, text); marked {
		return byteOrderMark + text
	}
	return text
}
