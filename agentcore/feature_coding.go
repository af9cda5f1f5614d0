package agentcore

import (
	"hermes-acp/agentcore/tools/files"
	"hermes-acp/agentcore/tools/search"
	"hermes-acp/agentcore/tools/todo"
)

func init() {
	declareFeature(10, func(s *Session) part {
		return part{tools: fixedTools(append(files.Tools(s.workspace, s.config), search.Tool(s.Dir(), s.config))...)}
	})
	declareFeature(30, func(s *Session) part {
		list := todo.NewList(s.show)
		return part{
			tools:   fixedTools(list.Tool()),
			restore: list.Restore,
		}
	})
}
