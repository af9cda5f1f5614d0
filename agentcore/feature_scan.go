package agentcore

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/tools"
	"hermes-acp/checkpoints"
)

// baselineDelay lets a new session's first answer go ahead of its baseline.
const baselineDelay = 300 * time.Millisecond

// scanState is what a session has told the user about its coverage.
type scanState struct {
	told sync.Map // checkpoints.Reason
}

func init() {
	// The last part is the innermost, so the others see a command's changes recorded.
	declareFeature(1000, func(s *Session) part {
		ctx, cancel := context.WithCancel(s.agent.ctx)
		timer := time.AfterFunc(baselineDelay, func() { s.prepareBaseline(ctx) })
		return part{state: &scanState{}, aroundCall: scanAroundCall, close: func() { timer.Stop(); cancel() }}
	})
}

func (s *Session) scanScope() checkpoints.Scope {
	userHome, _ := os.UserHomeDir() // without one, no root is it
	return checkpoints.Scope{Roots: s.roots, Private: approval.PrivatePaths(s.agent.home), UserHome: userHome}
}

// prepareBaseline leaves it to the first command to report a fault.
func (s *Session) prepareBaseline(ctx context.Context) {
	if !checkpointsOn.Get(s.config()) {
		return
	}
	store, err := s.agent.checkpoints.get(ctx)
	if err == nil {
		err = store.Prepare(ctx, s.scanScope())
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("the workspace could not be scanned ahead of its first command", "error", err)
	}
}

func scanAroundCall(ctx context.Context, c *call) (func(*tools.Result), error) {
	kind := c.action.Effect.Kind
	if kind != approval.Command && kind != approval.Program && kind != approval.Undeclared || c.permit.decision.ReadOnly {
		return nil, nil
	}
	finish, err := c.turn.scanBracket(ctx, func(status string) {
		c.card.updateSoon(func(card *event.ToolCall) { card.Output = status })
	})
	if err != nil {
		return nil, err
	}
	return func(result *tools.Result) {
		found := finish()
		result.Diffs = append(result.Diffs, found.diffs...)
		c.notes, c.remarks = append(c.notes, found.notes...), append(c.remarks, found.notes...)
	}, nil
}

// scanBracket records, as part of the turn, all that changes in the workspace until finish
// is called, once and from any goroutine. After an error the work must not start.
// A long wait is reported to status, which is given "" when it is over.
func (t *turn) scanBracket(ctx context.Context, status func(string)) (finish func() scanFindings, err error) {
	recorder := t.recorder(ctx)
	if recorder == nil {
		return func() scanFindings { return scanFindings{} }, nil
	}
	progress := startScanProgress(status)
	command, err := recorder.BeginCommand(ctx, t.scanScope(), progress.count)
	progress.stop()
	if err != nil {
		return nil, fmt.Errorf("Not run, because %w", err)
	}
	t.announceGaps(command.Gaps)
	return func() scanFindings {
		report, err := command.Finish(ctx)
		if err != nil {
			t.warn("The command ran, but %v. That is tried again before the next command or rollback.", err)
			return scanFindings{}
		}
		return t.describeScan(context.WithoutCancel(ctx), report)
	}, nil
}
