package edit

import (
	"errors"
	"fmt"
	"strings"
)

// Limits of one patch.
const (
	maxSections = 500
	maxHunks    = 2000
)

// Section is what a V4A patch does to one file.
type Section struct {
	Op   Op
	Path string
	// MoveTo, on an Update, is the file's new path.
	MoveTo string
	// Hunks of an Add hold new lines only.
	Hunks []Hunk
}

// Op is the kind of a Section. A move is an Update with MoveTo.
type Op int

// The kinds of section.
const (
	Update Op = iota
	Add
	Delete
)

// Hunk is a block of lines before and after. Both include the context lines.
type Hunk struct {
	// Hints are lines that come before the block, outermost first.
	Hints    []string
	Old, New []string
	AtEnd    bool
}

// Texts returns the lines of all hunks, before and after.
func (s Section) Texts() (old, new string) {
	var oldLines, newLines []string
	for _, hunk := range s.Hunks {
		oldLines, newLines = append(oldLines, hunk.Old...), append(newLines, hunk.New...)
	}
	return joinLines(oldLines), joinLines(newLines)
}

// ParsePatch reads a V4A patch.
func ParsePatch(patch string) ([]Section, error) {
	var p parser
	if err := p.read(patch); err != nil {
		return nil, err
	}
	if p.begun && !p.ended {
		return nil, errors.New(`The patch has no "*** End Patch" line, so it may be cut off. Send all of it.`)
	}
	if len(p.sections) == 0 {
		return nil, errors.New(`The patch names no file. Start a section with "*** Update File: path".`)
	}
	for _, s := range p.sections {
		if s.Op == Update && s.MoveTo == "" && len(s.Hunks) == 0 {
			return nil, fmt.Errorf("The section for %s has no hunk. Add the lines to change.", s.Path)
		}
	}
	return p.sections, nil
}

// SketchPatch reads what it can of a patch that is still being written.
func SketchPatch(patch string) []Section {
	if last := strings.LastIndexByte(patch, '\n') + 1; strings.HasPrefix(patch[last:], "*") {
		patch = patch[:last] // half a path is no path
	}
	var p parser
	_ = p.read(patch) // the sections before a fault are still worth showing
	return p.sections
}

type parser struct {
	sections     []Section
	begun, ended bool
	hunks        int
	// blanks counts empty lines not yet placed. Inside a hunk they are lines
	// that lost their prefix, and between sections they are padding.
	blanks int
}

func (p *parser) read(patch string) error {
	for i, line := range splitLines(patch) {
		if err := p.line(line); err != nil {
			return fmt.Errorf("Line %d of the patch (%.80q) %w", i+1, line, err)
		}
	}
	return nil
}

func (p *parser) line(line string) error {
	switch {
	case line == "":
		p.blanks++
		return nil
	case strings.HasPrefix(line, "***"):
		p.blanks = 0
		return p.header(strings.TrimSpace(line[len("***"):]))
	case len(p.sections) == 0 || p.ended:
		if strings.HasPrefix(line, "```") || strings.TrimSpace(line) == "" {
			return nil
		}
		return errors.New(`is outside any section. Start one with "*** Update File: path".`)
	case p.section().Op == Delete:
		return errors.New("follows Delete File, which takes no lines.")
	case strings.HasPrefix(line, "@@"):
		p.blanks = 0
		return p.hint(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(line[len("@@"):]), "@@")))
	case line == `\ No newline at end of file`:
		return nil
	}
	return p.body(line[0], line[1:])
}

func (p *parser) section() *Section { return &p.sections[len(p.sections)-1] }

func (p *parser) header(header string) error {
	name, path, _ := strings.Cut(header, ":")
	path = strings.TrimSpace(path)
	inUpdate := len(p.sections) > 0 && p.section().Op == Update
	switch {
	case name == "Begin Patch":
		p.begun, p.ended = true, false
	case name == "End Patch":
		p.ended = true
	case name == "End of File" && len(p.sections) > 0:
		p.hunk().AtEnd = true
	case name == "Move to" && inUpdate && path != "":
		p.section().MoveTo = path
	case name == "Update File":
		return p.open(Section{Op: Update, Path: path})
	case name == "Add File":
		return p.open(Section{Op: Add, Path: path})
	case name == "Delete File":
		return p.open(Section{Op: Delete, Path: path})
	case name == "Move File":
		from, to, found := strings.Cut(path, " -> ")
		if !found {
			return errors.New(`must read "*** Move File: old -> new".`)
		}
		return p.open(Section{Op: Update, Path: strings.TrimSpace(from), MoveTo: strings.TrimSpace(to)})
	default:
		return errors.New("is no known header. Use Update File, Add File, Delete File or Move File.")
	}
	return nil
}

func (p *parser) open(section Section) error {
	switch {
	case section.Path == "":
		return errors.New("names no file.")
	case len(p.sections) == maxSections:
		return fmt.Errorf("is past the limit of %d files. Split the patch.", maxSections)
	}
	p.sections, p.ended = append(p.sections, section), false
	return nil
}

// hunk returns the hunk being read. A section's first needs no "@@" line.
func (p *parser) hunk() *Hunk {
	section := p.section()
	if len(section.Hunks) == 0 {
		section.Hunks = []Hunk{{}}
	}
	return &section.Hunks[len(section.Hunks)-1]
}

func (p *parser) hint(hint string) error {
	if p.hunks++; p.hunks > maxHunks {
		return fmt.Errorf("is past the limit of %d hunks. Split the patch.", maxHunks)
	}
	if hunk := p.hunk(); len(hunk.Old)+len(hunk.New) > 0 {
		p.section().Hunks = append(p.section().Hunks, Hunk{})
	}
	if hint != "" {
		p.hunk().Hints = append(p.hunk().Hints, hint)
	}
	return nil
}

func (p *parser) body(prefix byte, text string) error {
	adding := p.section().Op == Add
	switch {
	case adding && prefix != '+':
		return errors.New(`must start with "+", like every line of a new file.`)
	case prefix != ' ' && prefix != '-' && prefix != '+':
		return errors.New(`must start with a space, "-" or "+".`)
	}
	hunk := p.hunk()
	for ; p.blanks > 0; p.blanks-- {
		if !adding {
			hunk.Old = append(hunk.Old, "")
		}
		hunk.New = append(hunk.New, "")
	}
	if prefix != '+' {
		hunk.Old = append(hunk.Old, text)
	}
	if prefix != '-' {
		hunk.New = append(hunk.New, text)
	}
	return nil
}
