package agentcore

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"hermes-acp/agentcore/compress"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/state"
	"hermes-acp/internal/markdown"
)

func init() {
	declareCommand(command{name: "help", description: "List the commands", immediate: true, run: helpCommand})
	declareCommand(command{name: "config", description: "Show this session's settings, and where they are kept", run: configCommand})
	declareCommand(command{name: "usage", description: "Show this session's tokens and cost", immediate: true, run: usageCommand})
	declareCommand(command{name: "context", description: "Show what fills the context window", run: contextCommand})
	declareCommand(command{name: "insights", hint: "[DAYS]", description: "Sum up recent sessions by model and source", run: insightsCommand})
}

func helpCommand(_ context.Context, s *Session, _ *commandCall) error {
	var text strings.Builder
	for _, c := range s.commands() {
		fmt.Fprintf(&text, "- %s: %s", markdown.Code(strings.TrimSpace("/"+c.name+" "+c.hint)), markdown.Escape(c.description))
		if len(c.aliases) > 0 {
			fmt.Fprintf(&text, " (also `/%s`)", strings.Join(c.aliases, "`, `/"))
		}
		text.WriteString("\n")
	}
	s.say("%s", &text)
	return nil
}

func configCommand(_ context.Context, s *Session, _ *commandCall) error {
	for _, setting := range s.Settings() {
		s.say("- %s: %s\n", setting.Name, markdown.Code(setting.Current))
	}
	if model, err := s.model(); err == nil {
		s.say("- Address: %s\n- Compression: %s\n", markdown.Code(model.BaseURL), s.describeCompression(model.ContextLength))
	} else {
		s.say("- No model: %s\n", markdown.Escape(err.Error()))
	}
	s.say("- Checkpoints: %s\n- Folder: %s\n- Settings file: %s\n\n`hermes-acp config show` lists every setting, and `hermes-acp config set KEY VALUE` changes one.",
		map[bool]string{true: "on", false: "off"}[checkpointsOn.Get(s.config())], markdown.Code(s.Dir()), markdown.Code(s.agent.home.ConfigFile()))
	return nil
}

func (s *Session) describeCompression(window int) string {
	limit := compress.Limit(s.config(), window)
	switch {
	case !compress.Automatic.Get(s.config()):
		return "only by `/compress`"
	case limit == 0:
		return "when the provider finds the conversation too long"
	}
	return fmt.Sprintf("at %d tokens", limit)
}

func usageCommand(_ context.Context, s *Session, _ *commandCall) error {
	s.mu.Lock()
	u := s.usage
	s.mu.Unlock()
	s.say("- Input: %d tokens, of which %d were read from the cache and %d written to it\n- Output: %d tokens, of which %d were reasoning\n- Cost: %s",
		u.Input+u.CacheRead+u.CacheWrite, u.CacheRead, u.CacheWrite, u.Output, u.Reasoning, describeCost(u))
	return nil
}

func describeCost(u llm.Usage) string {
	if u.CostUSD == nil {
		return "unknown"
	}
	if u.Unpriced {
		return fmt.Sprintf("at least $%.4f; some calls have no known price", *u.CostUSD)
	}
	return fmt.Sprintf("$%.4f", *u.CostUSD)
}

func contextCommand(_ context.Context, s *Session, _ *commandCall) error {
	model, err := s.model()
	if err != nil {
		return err
	}
	request := &llm.Request{System: s.system, Tools: stateOf[*toolChoices](s).offered(s.toolbox())}
	if used := s.contextTokens(request); model.ContextLength > 0 {
		s.say("About %d of %d tokens are in use (%d%%).\n\n", used, model.ContextLength, 100*used/model.ContextLength)
	} else {
		s.say("About %d tokens are in use. The window's size is unknown; `model.context_length` sets it.\n\n", used)
	}
	byRole := map[llm.Role][]*llm.Message{}
	for _, m := range s.history.messages {
		byRole[m.Role] = append(byRole[m.Role], m)
	}
	s.say("- Instructions and %s: about %d tokens\n", count(len(request.Tools), "tool"), fixedTokens(request))
	for _, role := range []llm.Role{llm.User, llm.Assistant, llm.Tool} {
		s.say("- %s: about %d tokens\n", count(len(byRole[role]), string(role)+" message"), compress.Tokens(byRole[role]...))
	}
	s.say("\nThe conversation is compressed %s.", s.describeCompression(model.ContextLength))
	return nil
}

func insightsCommand(ctx context.Context, s *Session, call *commandCall) (err error) {
	const mostDays = 36500
	days := 30
	if call.args != "" {
		if days, err = strconv.Atoi(call.args); err != nil || days < 1 || days > mostDays {
			return errors.New("Give a number of days, as in /insights 7.")
		}
	}
	db, err := s.history.database(ctx)
	if err != nil {
		return err
	}
	byModel, bySource, err := db.Insights(ctx, time.Now().AddDate(0, 0, -days))
	if err != nil {
		return err
	}
	if len(byModel) == 0 {
		s.say("No session was started in the last %s.", count(days, "day"))
		return nil
	}
	s.say("Sessions started in the last %s, by model:\n\n%s\nBy source:\n\n%s", count(days, "day"), describeTallies(byModel), describeTallies(bySource))
	return nil
}

func describeTallies(tallies []state.Tally) string {
	var text strings.Builder
	for _, t := range tallies {
		fmt.Fprintf(&text, "- %s: %s, %s, %s; %d tokens in and %d out; cost %s\n", markdown.Code(t.Name), count(t.Sessions, "session"),
			count(t.Messages, "message"), count(t.ToolCalls, "tool call"), t.Usage.Input, t.Usage.Output, describeCost(t.Usage))
	}
	return text.String()
}
