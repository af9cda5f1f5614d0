package agentcore

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"hermes-acp/agentcore/tools"
)

func init() {
	declareFeature(180, func(*Session) part {
		st := &steering{}
		return part{state: st, beforeTurn: st.beginTurn, aroundCall: st.aroundCall, afterTurn: st.endTurn}
	})
	declareCommand(command{name: "steer", hint: "TEXT", description: "Tell the model something while it works, without stopping it", immediate: true, run: steerCommand})
	declareCommand(command{name: "queue", hint: "PROMPT", description: "Send a prompt once the running turn has ended", run: queueCommand})
}

// steering holds what the user has said to a model that is still working.
type steering struct {
	mu      sync.Mutex
	running bool
	notes   []string
}

func steerCommand(_ context.Context, s *Session, call *commandCall) error {
	if call.args == "" {
		return errors.New("Say what the model should know, as in /steer leave the tests alone.")
	}
	st := stateOf[*steering](s)
	st.mu.Lock()
	defer st.mu.Unlock()
	st.notes = append(st.notes, "The user says, while you work: "+call.args)
	if st.running {
		s.inform("The model gets this with its next tool result.")
	} else {
		s.inform("No turn is running, so the model gets this with your next prompt.")
	}
	return nil
}

func (st *steering) take() (notes []string) {
	st.mu.Lock()
	defer st.mu.Unlock()
	notes, st.notes, st.running = st.notes, nil, true
	return notes
}

func (st *steering) beginTurn(context.Context, *turn) []string { return st.take() }

func (st *steering) aroundCall(ctx context.Context, c *call) (func(*tools.Result), error) {
	return func(*tools.Result) {
		if ctx.Err() == nil {
			c.notes = append(c.notes, st.take()...)
		}
	}, nil
}

func (st *steering) endTurn(t *turn) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.running = false; len(st.notes) > 0 {
		t.inform("The turn ended before your /steer reached the model. It goes with your next prompt.")
	}
}

// queueCommand has only to drop its name, since every prompt waits for the one before.
func queueCommand(_ context.Context, s *Session, call *commandCall) error {
	if call.args == "" {
		return errors.New("Say what to send, as in /queue now run the tests.")
	}
	in := slices.Clone(call.input)
	name, _ := cutWord(in[0].Text)
	_, rest, _ := strings.Cut(in[0].Text, name)
	in[0].Text = strings.TrimLeft(rest, " \t\r\n")
	call.prompt = in.message(s.Dir())
	return nil
}
