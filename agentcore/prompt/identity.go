package prompt

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/textfile"
)

//go:embed identity.md
var builtinIdentity string

var (
	systemPrompt       = config.Declare(systemPromptKey, "", "Text added to the system prompt. `/prompt` and `/personality` set it.")
	defaultPersonality = config.Declare(defaultPersonalityKey, "", "The personality to use while `agent.system_prompt` is empty.")
)

const (
	systemPromptKey       = "agent.system_prompt"
	defaultPersonalityKey = "display.personality"
)

// identity is the home's SOUL.md, or the built-in one if that says nothing.
func identity(cfg *config.Config, ws Workspace, warn Warn) string {
	soul, err := textfile.Read(filepath.Join(cfg.Home().Dir, "SOUL.md"), maxContextFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		warn("The built-in identity is in use: %v.", err)
	}
	return cmp.Or(shorten(strings.TrimSpace(soul), contextLimit(cfg, ws)), builtinIdentity)
}

// Addition returns the personality or custom prompt in force, if any.
func Addition(cfg *config.Config) string {
	if text := strings.TrimSpace(systemPrompt.Get(cfg)); text != "" {
		return text
	}
	if name := defaultPersonality.Get(cfg); name != "" {
		return Personalities(cfg)[strings.ToLower(name)].Text()
	}
	return ""
}

// SetAddition saves the text that [Addition] returns, where upstream reads it too.
func SetAddition(cfg *config.Config, text string) error {
	if text == "" && defaultPersonality.Get(cfg) != "" {
		if err := config.Unset(cfg.Home(), defaultPersonalityKey); err != nil {
			return err
		}
	}
	return config.SetValue(cfg.Home(), systemPromptKey, text)
}

func addition(cfg *config.Config) string {
	if text := Addition(cfg); text != "" {
		return "# How the user wants you to be\nA tone applies to your replies, not to code, commands or files.\n" + text
	}
	return ""
}
