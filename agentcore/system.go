package agentcore

import "hermes-acp/agentcore/prompt"

// systemWindow is the window that the system prompt was built for.
type systemWindow struct{ tokens int }

func init() {
	declareFeature(100, func(*Session) part { return part{state: &systemWindow{}} })
}

// systemPrompt is built once, so that every request starts with the same bytes. It is
// built again if Session.system is cleared, or if it would fill a quarter of another window.
func (t *turn) systemPrompt(window int) string {
	built := stateOf[*systemWindow](t.Session)
	if t.system == "" || window > 0 && window != built.tokens && len(t.system) > window {
		built.tokens = window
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
