package messages

import (
	"cmp"
	"encoding/json"
	"strings"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider/wire"
)

// event is one event of a stream, or a whole reply from a server that does not stream.
type event struct {
	Type    string `json:"type"`
	Index   int    `json:"index"`
	Delta   piece  `json:"delta"`
	Block   *piece `json:"content_block"`
	Usage   *usage `json:"usage"`
	Message *event `json:"message"`
	Error   any    `json:"error"`

	Content    []piece `json:"content"`
	StopReason string  `json:"stop_reason"`
}

// piece is the start of a block, or an addition to one.
type piece struct {
	Type        string          `json:"type"`
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	Signature   string          `json:"signature"`
	Data        string          `json:"data"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	PartialJSON string          `json:"partial_json"`
	StopReason  string          `json:"stop_reason"`
}

type usage struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Output     int `json:"output_tokens"`
	Details    struct {
		Thinking int `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

// openBlock is a thinking block or a tool call that is still arriving.
type openBlock struct {
	start               piece
	call                *wire.DraftCall
	thinking, signature strings.Builder
}

// replyReader builds a reply from a stream's events.
type replyReader struct {
	wire.Draft
	blocks  []*openBlock
	byIndex map[int]*openBlock
}

func (r *replyReader) event(data string) (last bool, err error) {
	var e event
	if wire.Decode(data, &e) != nil {
		if strings.TrimSpace(data) == "[DONE]" { // from a gateway
			return true, nil
		}
		return true, r.Endpoint.Fail(wire.Unavailable, "sent something other than a Messages event: "+data)
	}
	if e.Type == "error" || e.Error != nil {
		return true, r.Fail(data)
	}
	switch e.Type {
	case "content_block_delta":
		r.extend(r.byIndex[e.Index], &e.Delta)
	case "content_block_start":
		err = r.start(e.Index, cmp.Or(e.Block, &piece{}))
	case "message_start":
		r.count(cmp.Or(e.Message, &e).Usage)
	case "message_delta":
		r.count(e.Usage)
		r.Finish = cmp.Or(e.Delta.StopReason, r.Finish)
	case "message_stop":
		r.Finish = cmp.Or(r.Finish, llm.FinishStop)
		return true, nil
	case "message":
		return true, r.whole(&e)
	}
	return false, err
}

func (r *replyReader) whole(message *event) error {
	for i := range message.Content {
		if err := r.start(i, &message.Content[i]); err != nil {
			return err
		}
	}
	r.count(message.Usage)
	r.Finish = message.StopReason
	return nil
}

func (r *replyReader) start(index int, p *piece) (err error) {
	b := &openBlock{start: *p}
	if p.Type == "tool_use" {
		if b.call, err = r.NewCall(); err != nil {
			return err
		}
		r.Extend(b.call, p.ID, p.Name, "")
	}
	if r.byIndex == nil {
		r.byIndex = map[int]*openBlock{}
	}
	r.blocks, r.byIndex[index] = append(r.blocks, b), b
	r.extend(b, p)
	return nil
}

func (r *replyReader) extend(b *openBlock, p *piece) {
	r.Think(p.Thinking)
	r.Say(p.Text)
	if b == nil && len(r.blocks) > 0 { // an index that never started
		b = r.blocks[len(r.blocks)-1]
	}
	switch {
	case b == nil:
	case b.call != nil:
		r.Extend(b.call, "", "", p.PartialJSON)
	default:
		b.thinking.WriteString(p.Thinking)
		b.signature.WriteString(p.Signature)
	}
}

// count takes totals, of which a later event repeats only some.
func (r *replyReader) count(u *usage) {
	if u == nil {
		return
	}
	old := r.Usage
	r.Usage = llm.Usage{
		Input: cmp.Or(u.Input, old.Input), Output: cmp.Or(u.Output, old.Output), Reasoning: cmp.Or(u.Details.Thinking, old.Reasoning),
		CacheRead: cmp.Or(u.CacheRead, old.CacheRead), CacheWrite: cmp.Or(u.CacheWrite, old.CacheWrite),
	}
}

func (r *replyReader) reply() *llm.Reply {
	var thoughts []any
	var layout []byte
	for _, b := range r.blocks {
		switch b.start.Type {
		case "text":
			layout = append(layout, textPlace)
		case "tool_use":
			layout = append(layout, callPlace)
			if b.call.Arguments() == "" { // it came whole, or has none
				r.Extend(b.call, "", "", string(b.start.Input))
			}
		case "thinking":
			layout = append(layout, thoughtPlace)
			thoughts = append(thoughts, wire.Object{"type": b.start.Type, "thinking": b.thinking.String(), "signature": b.signature.String()})
		case "redacted_thinking":
			layout = append(layout, thoughtPlace)
			thoughts = append(thoughts, wire.Object{"type": b.start.Type, "data": b.start.Data})
		}
	}
	reply := r.Reply()
	if thoughts != nil {
		from := note{noteType, origin{r.Endpoint.URL.Host, r.Endpoint.Model}, string(layout)}
		reply.Message.Reasoning.Details, _ = json.Marshal(append(thoughts, from)) // strings always encode
	}
	return reply
}
