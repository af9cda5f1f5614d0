package completions

import (
	"encoding/json"
	"strings"
)

// details joins the fragments of OpenRouter's reasoning_details into whole
// blocks, since a signature covers a block's whole text.
type details []*block

type block struct {
	fields map[string]any
	// textKey names the field that arrives in pieces, if this type has one.
	textKey string
	text    strings.Builder
}

func (d *details) add(fragments []map[string]any) {
	for _, fragment := range fragments {
		b := d.blockFor(fragment)
		for key, value := range fragment {
			if text, ok := value.(string); ok && key == b.textKey {
				b.text.WriteString(text)
			} else if value != nil && value != "" {
				b.fields[key] = value
			}
		}
	}
}

func (d *details) blockFor(fragment map[string]any) *block {
	var textKey string
	switch fragment["type"] {
	case "reasoning.text":
		textKey = "text"
	case "reasoning.summary":
		textKey = "summary"
	}
	if n := len(*d); n > 0 && textKey != "" {
		last := (*d)[n-1]
		index, _ := fragment["index"].(float64)
		lastIndex, _ := last.fields["index"].(float64)
		if last.textKey == textKey && index == lastIndex {
			return last
		}
	}
	b := &block{fields: map[string]any{}, textKey: textKey}
	*d = append(*d, b)
	return b
}

func (d details) encode() json.RawMessage {
	if len(d) == 0 {
		return nil
	}
	blocks := make([]map[string]any, len(d))
	for i, b := range d {
		if b.textKey != "" {
			b.fields[b.textKey] = b.text.String()
		}
		blocks[i] = b.fields
	}
	data, _ := json.Marshal(blocks) // what was decoded from JSON encodes
	return data
}
