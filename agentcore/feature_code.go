package agentcore

import (
	"os/exec"
	"sync"

	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/remote"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/tools/code"
)

// pythonName is empty on a machine without Python.
var pythonName = sync.OnceValue(func() string {
	for _, name := range []string{"python3", "python"} {
		if _, err := exec.LookPath(name); err == nil {
			return name
		}
	}
	return ""
})

func init() {
	declareFeature(72, func(s *Session) part {
		return part{tools: func() []tools.Tool {
			// With another backend the user expects isolation, so no script runs on this machine.
			if pythonName() == "" || !remote.IsLocal(s.config()) {
				return nil
			}
			secretNames := func() []string { return provider.SecretNames(s.config()) }
			return []tools.Tool{code.Runner{Shell: s.shell, Dir: s.Dir(), Python: pythonName(), SecretNames: secretNames, Box: stateOf[*confinement](s).boxIfOn}.Tool()}
		}}
	})
}
