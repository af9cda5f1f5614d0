package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hermes-acp/checkpoints"
	"hermes-acp/internal/textfile"
)

// Change is what is to become of one file.
type Change struct {
	File   *File
	Delete bool
	// Text has LF endings, unless the file has no line ending yet to keep.
	Text string
	// Source gives the encoding, endings and mode: File itself, or the file that
	// is moved onto it. A binary Source gives its bytes too.
	Source *File
}

// Plan is a set of changes, checked and encoded but not yet written.
type Plan struct {
	workspace *Workspace
	steps     []step
}

// step takes a file from one version to another.
type step struct {
	file          *File
	before, after version
}

// version is one state of a file, in the forms that disk and editor take.
type version struct {
	content checkpoints.Content
	// viaEditor sends bufferText to the editor in place of content to the disk.
	viaEditor  bool
	bufferText string
	// twin, if set, is a file with this very content that is about to be removed.
	twin string
	// fresh marks a new file, whose mode is for the umask to decide.
	fresh bool
}

// Plan checks that every change can be stored without loss.
func (w *Workspace) Plan(changes []Change) (*Plan, error) {
	plan := &Plan{workspace: w}
	for _, change := range changes {
		if change.File.Doubt != nil {
			return nil, change.File.Doubt
		}
		step, err := planStep(change)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be changed: %w", w.Display(change.File.Path), err)
		}
		plan.steps = append(plan.steps, step)
	}
	return plan, nil
}

func planStep(change Change) (step, error) {
	file := change.File
	switch {
	case file.Unsaved && change.Delete:
		return step{}, errors.New("it has unsaved changes in the editor. Ask the user to save it first.")
	case file.disk.Kind == checkpoints.File && file.disk.Mode&0o200 == 0:
		return step{}, errors.New("it is read-only. Ask the user whether to make it writable.")
	}
	before, err := file.content()
	if err != nil {
		return step{}, fmt.Errorf("in the editor's text, %w. Ask the user to save it as UTF-8.", err)
	}
	after, err := planVersion(change)
	return step{file, version{content: before, viaEditor: after.viaEditor && file.Exists, bufferText: file.buffer.text}, after}, err
}

func planVersion(change Change) (version, error) {
	if change.Delete {
		return version{content: checkpoints.Content{Kind: checkpoints.Absent}}, nil
	}
	file, source := change.File, change.Source
	content, err := source.holding(change.Text)
	switch {
	case err != nil:
		return version{}, fmt.Errorf("%w. Write it another way, such as an escape, or ask the user to convert the file to UTF-8.", err)
	case len(content.Data) > MaxFileBytes:
		return version{}, fmt.Errorf("it would be larger than the limit of %d MB.", MaxFileBytes>>20)
	}
	after := version{content: content, fresh: source.disk.Kind == checkpoints.Absent}
	if file.Unsaved || source == file && file.editorKeeps(change.Text) {
		after.viaEditor, after.bufferText = true, file.buffer.withText(change.Text)
	}
	if source != file && sameContent(source.disk, content) {
		after.twin = source.Path
	}
	return after, nil
}

// editorKeeps reports whether any editor would store text in this clean file
// as we would. ACP carries text only, and editors differ in what they do with
// encodings, carriage returns and hard links.
func (f *File) editorKeeps(text string) bool {
	return f.buffer.exact || f.buffer.path != "" && f.Format == textfile.UTF8 && !f.shared &&
		!strings.Contains(f.diskText, "\r") && !strings.Contains(text, "\r") && !strings.HasPrefix(text, byteOrderMark)
}

// missingFolders returns the folders that the plan needs, parents first.
func (p *Plan) missingFolders() []string {
	var folders []string
	for _, step := range p.steps {
		if step.file.disk.Kind != checkpoints.Absent {
			continue
		}
		for dir := filepath.Dir(step.file.Path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
				break
			}
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}
