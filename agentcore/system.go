package agentcore

import "hermes-acp/agentcore/prompt"

// systemPrompt is built once, so that every request starts with the same bytes.
// Clearing Session.system has it built again.
func (t *turn) systemPrompt(window int) string {
	if t.system == "" {
		ws := prompt.Workspace{Roots: t.roots, Window: window}
		for _, p := range t.parts {
			if p.prompt != nil {
				ws.Sections = append(ws.Sections, p.prompt(t))
			}
		}
		t.system = prompt.Build(t.config(), ws, t.warn)
	}
	return t.system
}
