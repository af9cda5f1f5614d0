package tools

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// maxCoercionDepth is deeper than any tool's parameters.
const maxCoercionDepth = 8

// schemaNode is as much of a JSON Schema as says what type a value has.
type schemaNode struct {
	// Type is a name, or a list of them, which leaves nothing to decide.
	Type       any                    `json:"type"`
	Properties map[string]*schemaNode `json:"properties"`
	Items      *schemaNode            `json:"items"`
}

// Coerce gives arguments the types that a schema asks for, where only one value
// can have been meant: small models write "3" for 3, and "x" for ["x"].
// Anything else, broken JSON included, comes back as it was.
func Coerce(schema json.RawMessage, arguments string) string {
	var root schemaNode
	_ = json.Unmarshal(schema, &root) // an odd part of it leaves the rest usable
	if coerced, changed := root.coerce(json.RawMessage(strings.TrimSpace(arguments)), maxCoercionDepth); changed && json.Valid([]byte(arguments)) {
		return string(coerced)
	}
	return arguments
}

func (s *schemaNode) coerce(value json.RawMessage, depth int) (_ json.RawMessage, changed bool) {
	if s == nil || depth == 0 || len(value) == 0 || string(value) == "null" {
		return value, false
	}
	kind, _ := s.Type.(string)
	if converted := convert(value, kind); converted != "" && converted != string(value) {
		value, changed = json.RawMessage(converted), true
	}
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	var whole any
	if kind == "object" && json.Unmarshal(value, &fields) == nil {
		for name, field := range fields {
			if coerced, differs := s.Properties[name].coerce(field, depth-1); differs {
				fields[name], whole = coerced, fields
			}
		}
	} else if kind == "array" && json.Unmarshal(value, &items) == nil {
		for i, item := range items {
			if coerced, differs := s.Items.coerce(item, depth-1); differs {
				items[i], whole = coerced, items
			}
		}
	}
	if whole == nil {
		return value, changed
	}
	value, _ = json.Marshal(whole) // its parts are all valid JSON
	return value, true
}

// convert returns a value as JSON of another type, or "" if it is to stay.
func convert(value json.RawMessage, kind string) string {
	quoted := value[0] == '"'
	if kind == "string" && quoted || kind == "object" && !quoted || kind == "array" && value[0] == '[' {
		return ""
	}
	text := string(value)
	if quoted && json.Unmarshal(value, &text) != nil {
		return ""
	}
	text = strings.TrimSpace(text)
	valid := json.Valid([]byte(text))
	number, err := strconv.ParseFloat(text, 64)
	isNumber := valid && err == nil
	isBool := strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	switch {
	case kind == "string" && (isNumber || isBool):
		return strconv.Quote(text)
	case kind == "boolean" && isBool:
		return strings.ToLower(text)
	case kind == "integer" && isNumber && number == math.Trunc(number) && math.Abs(number) < 1<<53:
		return strconv.FormatInt(int64(number), 10)
	case kind == "number" && isNumber, kind == "object" && valid && text[0] == '{', kind == "array" && valid && text[0] == '[':
		return text
	case kind == "array" && text != "" && text[0] != '[' && text != "null":
		return "[" + string(value) + "]"
	}
	return ""
}
