// Package compress shortens a conversation that has outgrown the model's
// window: its head and tail stay, and a summary stands for the middle.
package compress

import (
	"cmp"
	"slices"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/state"
)

// Automatic says whether a conversation is compressed without being asked.
var Automatic = config.Declare("compression.enabled", true, "Summarise the middle of a conversation that grows too long.")

var (
	threshold       = config.Declare("compression.threshold", 0.5, "Share of the context window at which to compress. If unset, 0.75 for a window under 512,000 tokens.")
	thresholdTokens = config.Declare("compression.threshold_tokens", 0, "Tokens at which to compress, if that is sooner than `compression.threshold`.")
	tailRatio       = config.Declare("compression.target_ratio", 0.2, "Share of the threshold that the newest messages may keep.")
	protectFirst    = config.Declare("compression.protect_first_n", 3, "Messages kept from the start of a conversation.")
	protectLast     = config.Declare("compression.protect_last_n", 20, "Messages kept from its end, as far as `compression.target_ratio` allows.")
)

const (
	// BytesPerToken is the estimate used until a provider has counted.
	BytesPerToken = 4
	imageTokens   = 1500
	// smallTokens is a size that is never worth cutting.
	smallTokens = 500
)

// Limit returns the size in tokens at which to compress, or 0 if none is known.
func Limit(cfg *config.Config, window int) int {
	share := threshold.Get(cfg)
	if !threshold.IsSet(cfg) && window < 512_000 {
		share = 0.75
	}
	limit := int(float64(window) * min(max(share, 0), 0.95))
	if tokens := thresholdTokens.Get(cfg); tokens > 0 {
		return min(tokens, cmp.Or(limit, tokens))
	}
	return limit
}

// Tokens estimates the size of messages.
func Tokens(messages ...*llm.Message) int {
	bytes := 0
	for _, m := range messages {
		bytes += len(m.ForModel()) + BytesPerToken*(4+imageTokens*len(m.Images))
		for _, call := range m.ToolCalls {
			bytes += len(call.Name) + len(call.Arguments)
		}
	}
	return bytes / BytesPerToken
}

// Plan divides a history. No call is parted from its results.
type Plan struct {
	Head, Middle, Tail []*llm.Message
	// Gain is the tokens that leave, an earlier summary aside.
	Gain int
}

// NewPlan chooses what to keep of a history that may take room tokens, or any number if room is 0.
func NewPlan(cfg *config.Config, history []*llm.Message, room int) Plan {
	total := Tokens(history...)
	budget := max(smallTokens, int(min(tailRatio.Get(cfg), 0.5)*float64(min(total, cmp.Or(room, total)))))
	start := tailStart(history, protectLast.Get(cfg), budget)
	if start == len(history) {
		return Plan{}
	}
	end := headEnd(history[:start], protectFirst.Get(cfg), budget/2)
	// Some models insist that the user and the assistant take turns.
	for end > 0 && (history[end].Role == llm.Tool || history[end-1].Role == summaryRole(history[start])) {
		end--
	}
	p := Plan{Head: history[:end], Middle: history[end:start], Tail: history[start:]}
	if room > 0 && Tokens(p.Tail...) > room/2 {
		p.Tail = withShortResults(p.Tail, room/4)
	}
	p.Gain = total - Tokens(p.Head...) - Tokens(p.Tail...)
	if earlier := slices.IndexFunc(p.Middle, state.IsSummary); earlier >= 0 {
		p.Gain -= Tokens(p.Middle[earlier])
	}
	return p
}

// tailStart keeps at least the last message, with its call if it is a result.
func tailStart(history []*llm.Message, count, budget int) int {
	start := len(history)
	for i, m := range slices.Backward(history) {
		budget -= Tokens(m)
		if state.IsSummary(m) || start < len(history) && (budget < 0 || len(history)-i > count) {
			break
		}
		if m.Role != llm.Tool {
			start = i
		}
	}
	return start
}

func headEnd(history []*llm.Message, count, budget int) int {
	for i, m := range history {
		if budget -= Tokens(m); budget < 0 || state.IsSummary(m) || i >= count && m.Role != llm.Tool {
			return i
		}
	}
	return len(history)
}

func summaryRole(next *llm.Message) llm.Role {
	if next.Role == llm.User {
		return llm.Assistant
	}
	return llm.User
}

func withShortResults(messages []*llm.Message, tokens int) []*llm.Message {
	each := BytesPerToken * max(smallTokens, tokens/len(messages))
	messages = slices.Clone(messages)
	for i, m := range messages {
		if m.Role == llm.Tool && len(m.ForModel()) > each {
			short := *m
			short.Text, short.Sent = Clip(m.ForModel(), each), ""
			messages[i] = &short
		}
	}
	return messages
}

// Clip keeps both ends of a text that is longer than bytes.
func Clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes*2/3]+"\n[… left out to save space …]\n"+text[len(text)-bytes/3:], "")
}

// Assemble returns the shorter history. Tasks is the task list, or empty.
func (p Plan) Assemble(summary, tasks string) []*llm.Message {
	const longestRequest = 8000
	m := &llm.Message{Role: summaryRole(p.Tail[0])}
	if len(p.Head) == 0 {
		m.Role = llm.User
	}
	m.Text = state.SummaryPrefix + " Earlier messages were shortened to save space. This is a record of them, not a new request.\n\n" + summary
	if tasks != "" {
		m.Text += "\n\nYour task list:\n" + tasks
	}
	if request := p.openRequest(); request != nil {
		text := request.ForModel()
		if _, carried, found := strings.Cut(text, requestHeading); found && state.IsSummary(request) {
			text = carried
		}
		m.Text, m.Images = m.Text+requestHeading+Clip(text, longestRequest), request.Images
	}
	return slices.Concat(p.Head, []*llm.Message{m}, p.Tail)
}

const requestHeading = "\n\nThe messages below are your work on this request of the user's:\n"

// openRequest returns the prompt, or the summary that carries it, of a turn that the tail begins within.
func (p Plan) openRequest() *llm.Message {
	if p.Tail[0].Role == llm.User {
		return nil
	}
	for _, m := range slices.Backward(p.Middle) {
		if m.Role == llm.User && (!state.IsSummary(m) || strings.Contains(m.Text, requestHeading)) {
			return m
		}
	}
	return nil
}
