package agentcore

import (
	"context"
	"fmt"
	"strconv"

	"hermes-acp/agentcore/approval"
	"hermes-acp/internal/markdown"
)

func init() {
	declareCommand(command{
		name: "permissions", hint: "[remove N|all]", immediate: true,
		description: "List or remove the rules that let commands run unasked",
		run:         permissionsCommand,
	})
}

func permissionsCommand(_ context.Context, s *Session, call *commandCall) error {
	rules, err := s.policy.Rules()
	if err != nil {
		return err
	}
	if call.args == "" {
		s.listRules(rules)
		return nil
	}
	verb, which := cutWord(call.args)
	if number, _ := strconv.Atoi(which); verb == "remove" && number >= 1 && number <= len(rules) {
		rules = rules[number-1 : number]
	} else if verb != "remove" || which != "all" {
		return fmt.Errorf("Use /permissions to see the %s, then /permissions remove N or /permissions remove all.", count(len(rules), "rule"))
	}
	for _, rule := range rules {
		if err := s.policy.RemoveRule(rule); err != nil {
			return err
		}
		s.say("Removed %s.\n\n", markdown.Code(rule.Pattern))
	}
	if len(rules) == 0 {
		s.say("There are no rules to remove.")
	}
	return nil
}

func (s *Session) listRules(rules []approval.Rule) {
	s.say("Mode: %s.\n\n", markdown.Code(string(s.policy.Mode())))
	if len(rules) == 0 {
		s.say("No rules yet. An approval offers one, such as `go test *`.")
		return
	}
	s.say("These run unasked:\n\n")
	for i, rule := range rules {
		s.say("%d. %s (%s)\n", i+1, markdown.Code(rule.Pattern), rule.Scope)
	}
	s.say("\nRemove one with `/permissions remove N`.")
}
