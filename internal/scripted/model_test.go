package scripted

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

const (
	question = `{"role":"user","content":"Hi"}`
	toolCall = `{"role":"assistant","content":null,"tool_calls":[{"id":"c","function":{"name":"todo","arguments":"{}"}}]}`
	result   = `{"role":"tool","tool_call_id":"c","content":"{\"error\":\"no\",\"exit_code\":2}"}`
)

func started(t *testing.T, steps ...Step) *Model {
	m, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	m.Script(steps...)
	return m
}

func post(t *testing.T, m *Model, messages ...string) (status int, body string) {
	request := `{"model":"m","tools":[{"function":{"name":"todo"}}],"messages":[` + strings.Join(messages, ",") + `]}`
	response, err := http.Post(m.URL()+"/chat/completions", "application/json", strings.NewReader(request))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(data)
}

func TestAValidHistoryIsAnsweredAndRecorded(t *testing.T) {
	m := started(t, Say("Hello"))
	status, body := post(t, m, `{"role":"system","content":"Be brief."}`, question, toolCall, result)
	if status != http.StatusOK || !strings.Contains(body, `"content":"Hello"`) || !strings.HasSuffix(body, "data: [DONE]\n\n") || m.Err() != nil {
		t.Fatalf("got %d %s, %v", status, body, m.Err())
	}
	request := m.Requests()[0]
	if got := request.Results()[0]; request.System != "Be brief." || got.Field("error") != "no" || got.Field("exit_code") != "2" || got.Field("x") != "" {
		t.Errorf("recorded %+v", request)
	}
}

func TestAnInvalidHistoryIsRefused(t *testing.T) {
	for name, messages := range map[string][]string{
		"no messages":             {},
		"a call without a result": {question, toolCall},
		"a result that is late":   {question, toolCall, question, result},
		"a result without a call": {question, result},
		"two results":             {question, toolCall, result, result},
		"broken arguments":        {question, strings.Replace(toolCall, "{}", "{", 1), result},
		"an empty answer":         {question, `{"role":"assistant","content":""}`, question},
	} {
		m := started(t, Say("Hello"))
		if status, _ := post(t, m, messages...); status != http.StatusBadRequest || m.Err() == nil {
			t.Errorf("%s: got %d, %v", name, status, m.Err())
		}
	}
}

func TestARequestPastTheEndOfTheScriptIsRefused(t *testing.T) {
	m := started(t)
	if status, body := post(t, m, question); status != http.StatusBadRequest || !strings.Contains(body, "run out") || m.Err() == nil {
		t.Errorf("got %d %s, %v", status, body, m.Err())
	}
}
