package wire

import (
	"runtime"
	"testing"
	"time"

	"hermes-acp/agentcore/llm"
)

func TestCacheEncodesOnceAndForgetsDeadMessages(t *testing.T) {
	var cache Cache[string]
	encodings := 0
	encode := func(m *llm.Message, dialect string) ([]byte, error) {
		encodings++
		return []byte(m.Text + dialect), nil
	}
	message := &llm.Message{Text: "m"}
	for _, dialect := range []string{"a", "b", "a", "b"} {
		runtime.GC()
		if data, _ := cache.Get(message, dialect, encode); string(data) != "m"+dialect {
			t.Errorf("got %q for dialect %s", data, dialect)
		}
	}
	if encodings != 2 {
		t.Errorf("encoded %d times, want 2", encodings)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		runtime.GC()
		empty := true
		cache.entries.Range(func(_, _ any) bool { empty = false; return false })
		if empty {
			return
		}
	}
	t.Error("the cache outlived its message")
}
