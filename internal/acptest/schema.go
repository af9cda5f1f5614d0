package acptest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// schemas checks messages against the official schema that ships with the pinned SDK.
// The schema's root accepts nearly anything, so each method is held to its own definition.
type schemas struct {
	locations map[definition]string

	mu       sync.Mutex
	compiler *jsonschema.Compiler // remembers what it has compiled
}

// A definition is the schema of one method's Request, Response or Notification, or of an Error.
type definition struct{ method, kind string }

var loadSchemas = sync.OnceValues(func() (*schemas, error) {
	dir, err := moduleDir("github.com/coder/acp-go-sdk")
	if err != nil {
		return nil, err
	}
	s := &schemas{locations: map[definition]string{}, compiler: jsonschema.NewCompiler()}
	// The stable file comes last, so it wins for every method that it has.
	for _, name := range []string{"schema.unstable.json", "schema.json"} {
		if err := s.index(filepath.Join(dir, "schema", name)); err != nil {
			return nil, err
		}
	}
	return s, nil
})

func (s *schemas) index(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var file struct {
		Definitions map[string]struct {
			Method string `json:"x-method"`
		} `json:"$defs"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	for name, entry := range file.Definitions {
		for _, kind := range []string{"Request", "Response", "Notification", "Error"} {
			if name == kind || entry.Method != "" && strings.HasSuffix(name, kind) {
				s.locations[definition{entry.Method, kind}] = path + "#/$defs/" + name
			}
		}
	}
	return nil
}

// check validates a message from the server.
func (s *schemas) check(m Message) error {
	switch {
	case m.Error != nil:
		var whole struct{ Error json.RawMessage }
		_ = json.Unmarshal([]byte(m.Line), &whole) // it has been parsed before
		return s.validate(definition{kind: "Error"}, whole.Error)
	case strings.HasPrefix(m.Method, "_"):
		return nil
	case m.Response:
		return s.validate(definition{m.Method, "Response"}, m.Result)
	case m.ID != nil:
		return s.validate(definition{m.Method, "Request"}, m.Params)
	default:
		return s.validate(definition{m.Method, "Notification"}, m.Params)
	}
}

func (s *schemas) validate(d definition, data json.RawMessage) error {
	location, known := s.locations[d]
	if !known {
		return fmt.Errorf("the protocol has no %s for %q", d.kind, d.method)
	}
	s.mu.Lock()
	schema, err := s.compiler.Compile(location)
	s.mu.Unlock()
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}
