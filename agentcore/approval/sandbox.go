package approval

import (
	"os"
	"path/filepath"
	"strings"

	"hermes-acp/agentcore/sandbox"
	"hermes-acp/internal/fspath"
)

// moreSecrets are places in the user's home that the sandbox hides beside the
// protected ones, since nobody sees its commands before they run.
const moreSecrets = ".cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .gradle/gradle.properties " +
	".config/git/credentials .config/glab-cli .config/hub .config/op .config/rclone .config/containers/auth.json .config/github-copilot " +
	".terraform.d/credentials.tfrc.json .vault-token .my.cnf .s3cfg .oci .cache/huggingface/token .claude .claude.json .codex .gemini " +
	".password-store .local/share/keyrings .local/share/kwalletd .pki .Xauthority " +
	".mozilla .thunderbird .config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge " +
	".bash_history .zsh_history .local/share/fish/fish_history"

// SandboxLayout is the protected paths, as the sandbox enforces them.
func (p *Policy) SandboxLayout() sandbox.Layout {
	home := p.store.home
	layout := sandbox.Layout{Roots: p.roots, Hidden: PrivatePaths(home), HidesName: isEnvFile, Caches: filepath.Join(home.Private(), "sandbox-caches")}
	if user, err := os.UserHomeDir(); err == nil {
		for name := range strings.FieldsSeq(moreSecrets) {
			layout.Hidden = append(layout.Hidden, filepath.Join(user, name))
		}
	}
	for _, place := range p.places() {
		if place.edit != Allow {
			layout.ReadOnly = append(layout.ReadOnly, fspath.Resolve(place.path))
		}
	}
	return layout
}

// Confines reports whether commands are to run in the sandbox. If it turns out
// not to work, the error says why, once, and the session leaves Auto: until the
// user picks a mode, everything that would have been confined asks.
func (p *Policy) Confines() (bool, error) {
	if p.Mode() != Auto {
		return false, nil
	}
	err := sandbox.Check()
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil || p.mode != Auto {
		return p.mode == Auto, nil
	}
	p.mode, p.sandboxLost = Default, true
	return false, err
}

// decideConfinement settles a command or script when the user relies on the sandbox.
func (p *Policy) decideConfinement(e Effect) (d Decision, settled bool) {
	switch {
	case p.sandboxLost:
		return ask("The sandbox does not work here, so this would run unconfined."), true
	case p.mode != Auto:
		return d, false
	case e.Remote != "":
		return ask("This would run %s, where there is no sandbox.", e.Remote), true
	case !e.Sandboxed:
		return ask("This would run outside the sandbox."), true
	case len(p.rejectedPaths) > 0:
		return ask("An edit to %s was rejected in this turn.", filepath.Base(p.rejectedPaths[0])), true
	}
	return Decision{Verdict: Allow}, true
}
