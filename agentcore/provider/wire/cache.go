package wire

import (
	"runtime"
	"sync"
	"weak"

	"hermes-acp/agentcore/llm"
)

// Cache remembers how messages were encoded, for as long as each message
// lives. D is whatever else the encoding depends on. The zero value is ready.
type Cache[D comparable] struct {
	entries sync.Map // cacheKey[D] to []byte
}

type cacheKey[D comparable] struct {
	message weak.Pointer[llm.Message]
	dialect D
}

// Get returns the message's encoding, calling encode only the first time.
func (c *Cache[D]) Get(message *llm.Message, dialect D, encode func(*llm.Message, D) ([]byte, error)) ([]byte, error) {
	key := cacheKey[D]{weak.Make(message), dialect}
	if data, ok := c.entries.Load(key); ok {
		return data.([]byte), nil
	}
	data, err := encode(message, dialect)
	if err != nil {
		return nil, err
	}
	c.entries.Store(key, data)
	runtime.AddCleanup(message, c.entries.Delete, any(key))
	return data, nil
}
