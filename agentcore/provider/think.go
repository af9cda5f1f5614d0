package provider

import (
	"strings"

	"hermes-acp/agentcore/llm"
)

var thinkTags = [...]string{"<think>", "<thinking>", "<thought>", "<reasoning>"}

// thinkFilter turns the <think> block with which a local model opens its answer
// into thought. Later in an answer such a tag is only text, perhaps code.
type thinkFilter struct {
	llm.Listener
	// held may be the start of a tag.
	held string
	// closer is the tag that ends the open block.
	closer             string
	thought, answering bool
}

func (f *thinkFilter) Text(delta string) {
	if f.answering {
		f.Listener.Text(delta)
		return
	}
	f.held += delta
	for progress := true; progress; {
		if f.closer == "" {
			progress = f.open()
		} else {
			progress = f.close()
		}
	}
}

func (f *thinkFilter) open() bool {
	text := strings.TrimLeft(f.held, " \t\r\n")
	if f.thought {
		f.held = text
	}
	for _, tag := range thinkTags {
		if rest, ok := strings.CutPrefix(text, tag); ok {
			f.held, f.closer, f.thought = rest, "</"+tag[1:], true
			return true
		}
		if strings.HasPrefix(tag, text) {
			return false
		}
	}
	f.answering = true
	f.flush()
	return false
}

func (f *thinkFilter) close() bool {
	thought, rest, closed := strings.Cut(f.held, f.closer)
	if closed {
		f.closer = ""
	} else if at := strings.LastIndex(thought, "<"); at >= 0 && strings.HasPrefix(f.closer, thought[at:]) {
		thought, rest = thought[:at], thought[at:]
	}
	if f.held = rest; thought != "" {
		f.Thought(thought)
	}
	return closed
}

// flush passes on what turned out to be no tag.
func (f *thinkFilter) flush() {
	switch {
	case f.held == "":
	case f.closer != "":
		f.Thought(f.held)
	default:
		f.Listener.Text(f.held)
	}
	f.held = ""
}
