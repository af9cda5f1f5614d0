package agentcore

import (
	"context"
	"slices"
	"strings"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/prompt"
	"hermes-acp/agentcore/tools"
	"hermes-acp/internal/fspath"
)

// maxPathsInCommand bounds the words of a command that are tried as paths.
const maxPathsInCommand = 32

// The history, not a flag, says whether a folder's instructions were given, so
// they come again after a rollback or a compression has taken them away.
func init() {
	declareFeature(140, func(s *Session) part {
		folders := &prompt.Subfolders{Home: s.agent.home, Roots: s.roots, Warn: s.warn}
		return part{
			afterTurn: func(*turn) { folders.Forget() },
			aroundCall: func(_ context.Context, c *call) (func(*tools.Result), error) {
				for _, path := range pathsNamedBy(c.action.Effect) {
					for _, found := range folders.Visit(path) {
						if !anyResultSays(s.history.messages, found.Heading) {
							c.notes = append(c.notes, found.Heading+"\n"+found.Body)
						}
					}
				}
				return nil, nil
			},
		}
	})
}

func pathsNamedBy(effect approval.Effect) []string {
	if effect.Kind != approval.Command {
		return effect.Paths
	}
	paths := []string{effect.Dir}
	for word := range strings.FieldsSeq(effect.Command) {
		if len(paths) > maxPathsInCommand {
			break
		}
		paths = append(paths, fspath.From(effect.Dir, strings.Trim(word, `"';()`)))
	}
	return paths
}

func anyResultSays(history []*llm.Message, text string) bool {
	encoded := strings.Trim(encodeResult(text), `"`)
	return slices.ContainsFunc(history, func(m *llm.Message) bool { return m.ToolName != "" && strings.Contains(m.Text, encoded) })
}
