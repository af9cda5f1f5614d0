package bench

import (
	"encoding/xml"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
)

func TestMain(m *testing.M) { os.Exit(acptest.Main(m)) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func product(t testing.TB) Agent {
	acptest.Need(t, "git")
	t.Setenv("HERMES_ACP", acptest.Binary(t))
	return must(ParseAgents(KnownAgents, "hermes-acp"))[0]
}

func TestEveryRowIsMeasuredAndABrokenAgentGetsNoFigures(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is measured only on Linux")
	}
	tree := t.TempDir()
	check(makeProject(tree, 3))
	working := product(t)
	broken := working
	broken.Write = ToolCall{Tool: "read_file", Args: object{"path": "${FILE}"}}
	for _, project := range []string{"", tree} {
		report := must(Comparison{Agents: []Agent{working, broken}, Runs: 1, Tree: project, Scratch: t.TempDir(), Progress: io.Discard}.Run(t.Context()))
		for _, metric := range report.Metrics {
			if samples := report.Results[0].Samples[metric.Key]; len(samples) != 1 || samples[0] <= 0 {
				t.Errorf("%s has the samples %v: %s", metric.Key, samples, report.Results[0].Error)
			}
		}
		acptest.Contains(t, report.Results[1].Error, "read_file did not write its file")
		acptest.Equal(t, "the broken agent's samples", len(report.Results[1].Samples), 0)
	}
	acptest.Equal(t, "what is left in the tree", string(must(exec.Command("git", "-C", tree, "status", "--short").Output())), "")
}

func TestLeadIsOverTheBestPeer(t *testing.T) {
	report := Report{Project: "a<b", Metrics: []Metric{chatTurn, cancelTime}, Results: []Result{
		{Name: "Own", Version: "1", Samples: map[string][]float64{"chat_turn": {9, 0.5, 0.25}, "cancel": {1}}},
		{Name: "Slow & steady", Samples: map[string][]float64{"chat_turn": {1000, 2000}}},
		{Name: "Quick", Samples: map[string][]float64{"chat_turn": {2}}},
	}}
	acptest.Contains(t, report.Table(), "| Own 1 |", "| Chat turn, ms | 0.50 | 1,500 | 2.0 | **4.0x** |", "| Cancel, ms | 1.0 | n/a | n/a | n/a |")
	var chart struct {
		Title string `xml:"title"`
	}
	check(xml.Unmarshal([]byte(report.Chart()), &chart))
	acptest.Contains(t, chart.Title, "a<b")
}

func TestMistakesInAgentsAreNamed(t *testing.T) {
	_, err := ParseAgents(KnownAgents, "nobody")
	acptest.Contains(t, err.Error(), `"nobody"`, "opencode")
	_, err = ParseAgents([]byte(strings.Replace(string(KnownAgents), "  env:", "  environment:", 1)))
	acptest.Contains(t, err.Error(), "environment")
	t.Setenv("PEERS", "")
	_, err = newRig(must(ParseAgents(KnownAgents, "claude"))[0], filepath.Join(t.TempDir(), "rig"), "")
	acptest.Contains(t, err.Error(), "PEERS is not set")
}
