package agentcore

import (
	"context"
	"fmt"
	"slices"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/pending"
	"hermes-acp/internal/markdown"
	"hermes-acp/internal/termtext"
)

// pendingWrite is a change to memory or a skill that write_approval held back.
type pendingWrite interface {
	Preview(*config.Config) (string, error)
	Apply(context.Context, *config.Config) error
}

// pendingWrites is the pending, approve and reject of /memory and /skills.
type pendingWrites[W pendingWrite] struct {
	*Session
	waiting pending.Queue[W]
}

func (p pendingWrites[W]) run(ctx context.Context, verb, which string) error {
	records, err := p.waiting.List()
	if err != nil {
		p.warn("%v", err)
	}
	if len(records) == 0 {
		p.say("Nothing is waiting for approval.")
		return nil
	}
	if verb == "pending" {
		p.list(records)
		return nil
	}
	if which != "all" && (which != "" || len(records) > 1) {
		records = slices.DeleteFunc(records, func(r pending.Record[W]) bool { return r.ID != which })
	}
	if len(records) == 0 {
		return fmt.Errorf("Give an id from /%s pending, or \"all\".", p.waiting.Subsystem)
	}
	return p.settle(ctx, records, verb == "approve")
}

func (p pendingWrites[W]) list(records []pending.Record[W]) {
	for _, r := range records {
		preview, err := r.Payload.Preview(p.config())
		if err != nil {
			// An earlier record may make it fit, so the user must still see all of it.
			preview = fmt.Sprintf("As things stand it cannot be applied. %v\n%s", err, encodeResult(r.Payload))
		}
		p.say("%s %s\n\n%s\n\n", markdown.Code(r.ID), markdown.Escape(headline(r.Summary)), markdown.Fence("diff", termtext.Safe(preview)))
	}
	p.say("Settle with `/%[1]s approve ID` or `/%[1]s reject ID`; `all` stands for every id.", p.waiting.Subsystem)
}

func (p pendingWrites[W]) settle(ctx context.Context, records []pending.Record[W], approve bool) (failure error) {
	for _, r := range records {
		outcome, decide := "Rejected", func() error { return nil }
		if approve {
			outcome, decide = "Approved", func() error { return r.Payload.Apply(ctx, p.config()) }
		}
		if err := p.waiting.Settle(ctx, r, decide); err != nil {
			p.say("%s was not settled. %s\n\n", markdown.Code(r.ID), markdown.Escape(err.Error()))
			failure = errShown
			continue
		}
		p.say("%s %s: %s\n\n", outcome, markdown.Code(r.ID), markdown.Escape(headline(r.Summary)))
	}
	return failure
}
