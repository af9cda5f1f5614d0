package files

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"

	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/secrets"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/workspace"
	"hermes-acp/internal/textfile"
)

//go:embed write_file.md
var writeDescription string

type writeArgs struct {
	Path    string
	Content *string
}

type writeResult struct {
	BytesWritten  int      `json:"bytes_written"`
	DirsCreated   bool     `json:"dirs_created"`
	ResolvedPath  string   `json:"resolved_path"`
	FilesModified []string `json:"files_modified"`
	Warning       string   `json:"warning,omitempty"`
}

func (t *toolset) writeTool() tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{Name: "write_file", Description: writeDescription, Parameters: json.RawMessage(
			`{"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"}},"required":["path","content"]}`)},
		Toolset:  "file",
		Kind:     event.KindEdit,
		Describe: t.describeWrite,
		Prepare:  tools.Typed(t.prepareWrite),
		Present:  presentWarning,
	}
}

func (t *toolset) describeWrite(draft tools.Draft) event.Card {
	card := t.card("Write", draft.String("path"), 0)
	if content := draft.SoFar("content"); content != "" && card.Locations != nil {
		card.Diffs = []event.Diff{{Path: card.Locations[0].Path, New: content}}
	}
	return card
}

func (t *toolset) prepareWrite(ctx context.Context, args writeArgs) (*tools.Action, error) {
	if args.Content == nil {
		return nil, errors.New("The argument content is missing. Send the file's whole text.")
	}
	batch := &batch{toolset: t}
	change, err := batch.open(ctx, args.Path)
	if err != nil {
		return nil, err
	}
	if err := t.refuseOutdated(change.File); err != nil {
		return nil, err
	}
	if err := t.setText(change, *args.Content); err != nil {
		return nil, err
	}
	return batch.action(func(applied *workspace.Applied, warning string) any {
		file := applied.Files[0]
		size := file.Size()
		if file.Unsaved {
			size = len(file.Text)
		}
		return writeResult{size, applied.CreatedFolders, file.Path, []string{file.Path}, warning}
	})
}

// setText replaces a file's whole text. Endings and a byte-order mark in text
// count only where the file has none of its own.
func (t *toolset) setText(change *workspace.Change, text string) error {
	file := change.File
	if file.Binary {
		return t.notText(file)
	}
	if strings.Contains(file.Text, "\n") {
		text = textfile.LF(text)
	}
	if file.Format != textfile.UTF8 {
		text = strings.TrimPrefix(text, "\ufeff")
	}
	text, err := secrets.Reveal(t.config(), text, file.Text)
	if err != nil {
		return err
	}
	*change = workspace.Change{File: file, Source: file, Text: text}
	return t.seen.refuseEcho(file.Text, text)
}
