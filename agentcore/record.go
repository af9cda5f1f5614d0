package agentcore

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
	"hermes-acp/checkpoints"
)

var checkpointsOn = config.Declare("checkpoints.enabled", true, "Record what each turn changes, for rollback and review.")

// recorder returns the turn's checkpoint, or nil if checkpoints are off.
func (t *turn) recorder(ctx context.Context) *checkpoints.Recorder {
	if t.checkpoint != nil {
		return t.checkpoint
	}
	if !checkpointsOn.Get(t.config()) {
		t.warnedUnrecorded.Do(func() {
			t.warn("Checkpoints are off (checkpoints.enabled in config.yaml), so changes to files cannot be rolled back.")
		})
		return nil
	}
	store, err := t.agent.checkpoints.get(ctx)
	if err != nil {
		t.warn("Checkpoints cannot be saved, so files will not be changed: %v", err)
		t.checkpoint = checkpoints.Unavailable(err)
		return t.checkpoint
	}
	t.checkpoint = store.Begin(checkpoints.Turn{
		ID: turnID(t.id, t.position, t.prompt), Session: t.id, Position: t.position, Hash: promptHash(t.prompt),
		Prompt: headline(t.prompt.Text), Time: t.prompt.Time, Roots: t.roots,
	})
	return t.checkpoint
}

// turnID names a turn. It starts with a letter, to differ from a turn's number.
func turnID(session string, position int, prompt *llm.Message) string {
	sum := sha256.Sum256(fmt.Append(nil, session, " ", position, " ", prompt.Time.Round(time.Millisecond).UnixMilli()))
	return "t" + hex.EncodeToString(sum[:5])
}

func promptHash(prompt *llm.Message) string {
	sum := sha256.Sum256([]byte(prompt.Text))
	return hex.EncodeToString(sum[:16])
}
