package terminal

import (
	"context"
	"slices"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/remote"
	"hermes-acp/agentcore/shell"
)

// command is ready to run, wherever that is.
type command struct {
	effect approval.Effect
	run    func(ctx context.Context, once []string, streams shell.Streams) (shell.Exit, error)
	// caveat explains a program that was not found, and coverage what checkpoints miss.
	caveat, coverage string
}

func (t *Terminal) plan(ctx context.Context, args arguments) (*command, error) {
	cfg, box := t.Config(), t.Box()
	if !remote.IsLocal(cfg) {
		return t.planRemote(cfg, args)
	}
	if args.OutsideSandbox {
		box = nil
	}
	plan, err := t.Shell.Plan(ctx, shell.Request{
		Command: args.Command, Dir: args.Workdir, Add: passedVariables(cfg), Withhold: t.SecretNames(), Box: box,
	})
	if err != nil {
		return nil, err
	}
	return &command{
		effect: approval.Effect{
			Kind: approval.Command, Command: plan.Command, Dir: plan.Dir, Env: plan.Env(), EnvChanged: plan.EnvChanged, Sandboxed: box != nil,
		},
		caveat: plan.Caveat,
		run: func(ctx context.Context, once []string, streams shell.Streams) (shell.Exit, error) {
			return t.Shell.Run(ctx, plan, once, streams)
		},
	}, nil
}

func passedVariables(cfg *config.Config) map[string]string {
	passed := map[string]string{}
	for _, name := range passthrough.Get(cfg) {
		if value, ok := cfg.DotEnv()[name]; ok {
			passed[name] = value
		}
	}
	return passed
}

func (t *Terminal) planRemote(cfg *config.Config, args arguments) (*command, error) {
	target, err := remote.Configured(cfg, t.Dir)
	if err != nil {
		return nil, err
	}
	session := t.remoteFor(target)
	return &command{
		effect:   approval.Effect{Kind: approval.Command, Command: args.Command, Dir: session.Dir(args.Workdir), Remote: target.Where},
		coverage: "Commands run " + target.Where + ". " + target.Coverage,
		run: func(ctx context.Context, _ []string, streams shell.Streams) (shell.Exit, error) {
			return session.Run(ctx, args.Command, args.Workdir, streams)
		},
	}, nil
}

func (t *Terminal) remoteFor(target remote.Target) *remote.Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.remotes, func(r *remote.Session) bool { return r.Is(target) }); i >= 0 {
		return t.remotes[i]
	}
	session := remote.NewSession(t.Shell, target, t.SecretNames())
	t.remotes = append(t.remotes, session)
	return session
}
