package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/portal"
	"hermes-acp/agentcore/provider"
	"hermes-acp/agentcore/setup"
)

// SetupOptions answer the questions in advance. With a provider named, none is asked.
type SetupOptions struct {
	setup.Choice
	KeyFromStdin, NoTest, Portal bool
}

// SetupModel stores a provider, its key and a model.
func SetupModel(ctx context.Context, home config.Home, opts SetupOptions) error {
	cfg, err := load(home)
	if err = errors.Join(err, home.CheckUnmanaged()); err != nil {
		return err
	}
	namesPortal := strings.EqualFold(opts.Provider, portal.Provider)
	switch {
	case opts.Portal && (opts.KeyFromStdin || opts.Provider != "" && !namesPortal):
		return errors.New("--portal signs in to Nous Portal, so it goes with neither --provider nor --key-stdin")
	case opts.Portal || namesPortal && !opts.KeyFromStdin:
		opts.Provider, err = portal.Provider, signInToPortal(ctx, cfg)
	case opts.Provider == "" && !isInteractive():
		return errors.New("there is no terminal to ask in. Give --portal, or --provider with --key-stdin, --model or --base-url as needed")
	case opts.Provider == "":
		return setupByDialogue(ctx, cfg, opts)
	case opts.KeyFromStdin && isInteractive():
		opts.Key, err = askSecret(ctx, "API key (not shown)")
	case opts.KeyFromStdin:
		var key []byte
		key, err = io.ReadAll(io.LimitReader(os.Stdin, 1<<20))
		opts.Key = string(key)
	}
	if err != nil {
		return err
	}
	return saveChoice(ctx, home, opts)
}

func signInToPortal(ctx context.Context, cfg *config.Config) error {
	err := portal.SignIn(ctx, cfg, func(page portal.Page) {
		say("Open this page, check that it shows the code %s, and approve:\n  %s", page.Code, page.URL)
		note("Waiting for your approval. Ctrl+C leaves.")
	})
	if err == nil {
		say("✓ Signed in to Nous Portal.")
	}
	return err
}

func saveChoice(ctx context.Context, home config.Home, opts SetupOptions) error {
	if !opts.NoTest {
		note("Making a test call...")
	}
	model, err := setup.Save(ctx, home, opts.Choice, !opts.NoTest)
	if err == nil {
		say("✓ The model is %s. Saved in %s", model, home.Dir)
	}
	return err
}

func setupByDialogue(ctx context.Context, cfg *config.Config, opts SetupOptions) error {
	if model, err := provider.Resolve(cfg, ""); err == nil {
		say("The model is now %s. Ctrl+C keeps it.\n", model.ID())
	}
	vendors := setup.Vendors()
	half := (len(vendors) + 1) / 2
	for i, v := range vendors[:half] {
		line := fmt.Sprintf("%3d  %-35s", i+1, v.Name)
		if i+half < len(vendors) {
			line += fmt.Sprintf("%3d  %s", i+half+1, vendors[i+half].Name)
		}
		say("%s", line)
	}
	for {
		if err := askChoice(ctx, cfg, &opts.Choice); err != nil {
			return err
		}
		err := saveChoice(ctx, cfg.Home(), opts)
		if err == nil || ctx.Err() != nil {
			return err
		}
		note("✗ %v\nTry again, or leave with Ctrl+C.", err)
	}
}

func askVendor(ctx context.Context, last string) (provider.VendorInfo, error) {
	for vendors := setup.Vendors(); ; {
		answer, err := ask(ctx, "Provider, by number or id", cmp.Or(last, vendors[0].ID))
		if err != nil {
			return provider.VendorInfo{}, err
		}
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(vendors) {
			return vendors[n-1], nil
		}
		v, err := setup.Vendor(answer)
		if err == nil {
			return v, nil
		}
		note("✗ There is no provider %q. Give its number in the list above.", answer)
	}
}

func askChoice(ctx context.Context, cfg *config.Config, c *setup.Choice) error {
	v, err := askVendor(ctx, c.Provider)
	if err != nil {
		return err
	}
	if c.Provider != "" && c.Provider != v.ID {
		*c = setup.Choice{}
	}
	c.Provider = v.ID
	if v.ID == portal.Provider {
		if err = signInToPortal(ctx, cfg); err == nil {
			c.Model, err = ask(ctx, "Model", cmp.Or(c.Model, v.DefaultModel))
		}
		return err
	}
	if v.NeedsBaseURL || !v.NeedsKey {
		if c.BaseURL, err = ask(ctx, "Base URL", cmp.Or(c.BaseURL, v.DefaultBaseURL)); err != nil {
			return err
		}
	}
	question := "API key (not shown)"
	if cfg.Env(v.KeyVariable) != "" {
		question = "API key (not shown; Enter keeps " + v.KeyVariable + ")"
	} else if !v.NeedsKey {
		question = "API key (not shown; Enter if none is needed)"
	}
	if c.Key, err = askSecret(ctx, question); err != nil {
		return err
	}
	for {
		if c.Model, err = ask(ctx, "Model", cmp.Or(c.Model, v.DefaultModel)); err != nil || c.Model != "" {
			return err
		}
		note("This provider has no default model. Give the name that it knows one by.")
	}
}

const editorSnippets = `
Zed, in settings.json:
  { "agent_servers": { "Hermes": { "type": "custom", "command": %[1]s, "args": [] } } }

VS Code, with the Hermes extension, in settings.json:
  { "hermes.path": %[1]s }

Neovim, with the Hermes plugin:
  require("hermes-acp").setup({ cmd = { %[1]s } })

Helix, in languages.toml; then add "hermes" to a language's language-servers:
  [language-server.hermes]
  command = %[1]s
  args = ["lsp"]

Or here in the terminal: hermes-acp chat`

// ShowEditors prints what each editor needs to start this program.
func ShowEditors() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	quoted, err := json.Marshal(self)
	say(editorSnippets, quoted)
	return err
}
