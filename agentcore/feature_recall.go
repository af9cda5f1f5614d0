package agentcore

import "hermes-acp/agentcore/tools/recall"

func init() {
	declareFeature(60, func(s *Session) part { return part{tools: fixedTools(recall.Tool(s.agent.state.get, s.id))} })
}
