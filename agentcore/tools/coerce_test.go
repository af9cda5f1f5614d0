package tools

import (
	"encoding/json"
	"testing"
)

var coerceSchema = json.RawMessage(`{"type":"object","properties":{"s":{"type":"string"},"i":{"type":"integer"},"n":{"type":"number"},
	"b":{"type":"boolean"},"either":{"type":["string","integer"]},"any":true,"a":{"type":"array","items":{"type":"string"}},
	"list":{"type":"array","items":{"type":"object","properties":{"id":{"type":"string"}}}}}}`)

func TestCoerce(t *testing.T) {
	for given, want := range map[string]string{
		`{"i":" 3","n":"0.5","b":"True","s":1.10}`: `{"b":true,"i":3,"n":0.5,"s":"1.10"}`,
		`{"i":3.0,"a":"x"}`:                        `{"a":["x"],"i":3}`,
		`{"a":"[\"x\",2]"}`:                        `{"a":["x","2"]}`,
		`{"list":{"id":1}}`:                        `{"list":[{"id":"1"}]}`,
		`{"list":"{\"id\":1}"}`:                    `{"list":[{"id":"1"}]}`,
		`"{\"i\":\"3\"}"`:                          `{"i":3}`,
	} {
		if got := Coerce(coerceSchema, given); got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}

func TestCoerceLeavesWhatIsUnclear(t *testing.T) {
	for _, given := range []string{
		``, `{"i":"3`, `{"i": 3, "s": "4"}`, `{"i":"3.5"}`, `{"i":"0x10"}`, `{"i":"NaN"}`, `{"b":"yes"}`, `{"b":1}`, `{"s":{"x":1}}`, `{"s":null}`,
		`{"either":"3"}`, `{"any":"3"}`, `{"unknown":"3"}`, `{"a":"[x"}`, `{"a":""}`,
	} {
		if got := Coerce(coerceSchema, given); got != given {
			t.Errorf("%s became %s", given, got)
		}
	}
}

func FuzzCoerceNeverBreaksOrMendsJSON(f *testing.F) {
	f.Add(`{"i":"3","a":"[1]","list":{"id":true}}`)
	f.Fuzz(func(t *testing.T, given string) {
		if got := Coerce(coerceSchema, given); got != given && (!json.Valid([]byte(got)) || !json.Valid([]byte(given))) {
			t.Errorf("%s became %s", given, got)
		}
	})
}
