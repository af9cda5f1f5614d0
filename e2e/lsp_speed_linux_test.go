package e2e

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/lsptest"
	"hermes-acp/internal/scripted"
)

// startLSPWith500Hunks opens a file of 10,000 lines in which another process has changed every twentieth.
func startLSPWith500Hunks(b *testing.B) *lsptest.Editor {
	var before, after strings.Builder
	for i := range 10000 {
		line := fmt.Sprintf("value%d := compute(%[1]d) // hermes: shout\n", i)
		if before.WriteString(line); i%20 == 0 {
			line = "changed " + line
		}
		after.WriteString(line)
	}
	w := acptest.NewWorld(b, acptest.Files{"a.txt": before.String()})
	w.Model.Script(scripted.Read("a.txt"), scripted.Write("a.txt", after.String()), scripted.Say("Done."))
	w.Run("chat", "--mode", "accept_edits", "-q", "Change it")
	e := lsptest.Start(b, w, lsptest.Options{})
	e.Open("a.txt")
	e.AwaitDiagnostics("a.txt", 500, "")
	return e
}

func lspMedian(b *testing.B, run func()) {
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		run()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
}

// BenchmarkLSPRequests times round trips while a reply streams into the chat. A
// keystroke comes before each, so no answer is a cached one.
func BenchmarkLSPRequests(b *testing.B) {
	e := startLSPWith500Hunks(b)
	e.Act("a.txt", "", "Open the chat")
	e.AwaitShown("chats")
	e.Model.Script(scripted.Step{Text: slices.Repeat([]string{"word\n"}, 10000), Delay: 10 * time.Millisecond})
	e.Act("a.txt", "shout", "Do this")
	e.AwaitRequest(4)
	at, version := e.Find("a.txt", "changed value5000"), 0
	params := lsptest.Object{"textDocument": lsptest.Object{"uri": e.URI("a.txt")}, "position": at.Start, "range": at, "context": lsptest.Object{}}
	for _, method := range []string{"codeAction", "codeLens", "hover"} {
		b.Run(method, func(b *testing.B) {
			lspMedian(b, func() {
				version++
				e.Notify("textDocument/didChange", lsptest.Object{
					"textDocument":   lsptest.Object{"uri": e.URI("a.txt"), "version": version},
					"contentChanges": []lsptest.Object{{"range": lsptest.Range{End: lsptest.Position{Character: 1}}, "text": "c"}},
				})
				if err := e.Call("textDocument/"+method, params, nil); err != nil {
					b.Fatal(err)
				}
			})
		})
	}
}

// BenchmarkLSPInitialize times a process that starts, answers and ends, beside ACP's.
func BenchmarkLSPInitialize(b *testing.B) {
	const hello = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":1,"capabilities":{}}}`
	w := acptest.NewWorld(b)
	messages := map[string]string{"": hello + "\n", "lsp": fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(hello), hello)}
	times := map[string][]time.Duration{}
	for b.Loop() {
		for name, message := range messages {
			server := exec.Command(acptest.Binary(b), strings.Fields(name)...)
			server.Env, server.Stdin = w.Environ(), strings.NewReader(message)
			start := time.Now()
			if output, err := server.Output(); !strings.Contains(string(output), "hermes-acp-go") {
				b.Fatal(string(output), err)
			}
			times[name] = append(times[name], time.Since(start))
		}
	}
	for name, list := range times {
		slices.Sort(list)
		b.ReportMetric(list[len(list)/2].Seconds()*1000, cmp.Or(name, "acp")+"-median-ms")
	}
}

// BenchmarkLSPIdle reports memory, and the processor time used in five quiet seconds.
func BenchmarkLSPIdle(b *testing.B) {
	for name, start := range map[string]func(*testing.B) *lsptest.Editor{
		"500 hunks": startLSPWith500Hunks,
		"no history": func(b *testing.B) *lsptest.Editor {
			e := lsptest.Start(b, acptest.NewWorld(b, acptest.Files{"a.txt": lspFile}), lsptest.Options{})
			e.Open("a.txt")
			return e
		},
	} {
		b.Run(name, func(b *testing.B) {
			e := start(b)
			field := func(file, after string, index int) float64 {
				_, rest, _ := strings.Cut(e.Read(fmt.Sprint("/proc/", e.Pid(), "/", file)), after)
				value, _ := strconv.ParseFloat(strings.Fields(rest)[index], 64)
				return value
			}
			ticks := func() float64 { return field("stat", ") ", 11) + field("stat", ") ", 12) }
			time.Sleep(3 * time.Second)
			before := ticks()
			time.Sleep(5 * time.Second)
			b.ReportMetric(ticks()-before, "cpu-ticks")
			b.ReportMetric(field("status", "VmRSS:", 0)/1024, "resident-MB")
			b.ReportMetric(field("status", "RssAnon:", 0)/1024, "private-MB")
		})
	}
}
