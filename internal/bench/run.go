package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hermes-acp/internal/scripted"
)

const (
	turnsOfAKind = 5
	relayChunks  = 20_000
	// settling lets an agent finish what it does in the background before it is cancelled.
	settling = 500 * time.Millisecond
)

// run is one life of an agent's process, with one session. After an error its steps do nothing.
type run struct {
	*rig
	editor  *editor
	session string
	version string
	made    []string // files in the project
	figures figures
	err     error
}

// measure starts the agent and times each kind of turn, and with streams also a cancel and a long answer.
func (r *rig) measure(streams bool) (*run, error) {
	e, err := r.launch()
	if err != nil {
		return nil, err
	}
	run := &run{rig: r, editor: e, figures: figures{}}
	defer run.end()
	run.timeStart()
	run.timeTurns()
	if streams {
		run.timeCancel()
		run.timeRelay()
	}
	if run.err != nil {
		log, _ := os.ReadFile(r.log) // only to explain the error
		return nil, fmt.Errorf("%w\n%s", run.err, log[max(len(log)-1000, 0):])
	}
	return run, nil
}

func (r *run) end() {
	r.editor.kill()
	for _, path := range r.made {
		_ = os.Remove(path) // a failed turn made none
	}
}

func (r *run) timeStart() {
	r.version, r.err = r.editor.initialize()
	r.figures[initializeTime.Key] = since(r.editor.started)
	if r.err == nil {
		r.session, r.err = r.editor.newSession()
	}
	task := r.model.Task(scripted.Say("Hello."))
	r.play(task)
	r.figures[firstAnswer.Key] = since(r.editor.started)
	if r.err == nil {
		r.figures[firstRequest.Key] = float64(task.FirstSize) / 1000
	}
	r.figures[firstEdit.Key] = r.figures[firstAnswer.Key] + r.edit()
	r.figures[firstCommand.Key] = r.figures[firstEdit.Key] + r.command()
}

func (r *run) timeTurns() {
	typical := func(turn func() float64) float64 {
		var times []float64
		for range turnsOfAKind {
			times = append(times, turn())
		}
		return median(times)
	}
	r.figures[commandTurn.Key] = typical(r.command)
	r.figures[editTurn.Key] = typical(r.edit)
	r.figures[chatTurn.Key] = typical(func() float64 { return r.play(r.model.Task(scripted.Say("Hello."))) })
	if size, known := memory(r.editor.cmd.Process.Pid); known {
		r.figures[memoryUsed.Key] = float64(size) / mebibyte
	}
}

// timeCancel gives no figure for an agent that answers a cancel with an error.
func (r *run) timeCancel() {
	if r.err != nil {
		return
	}
	task, ended := r.model.Task(scripted.Step{Text: []string{"Let me think.\n\n"}, Hang: true}), make(chan error, 1)
	go func() { ended <- r.editor.prompt(r.session, task.Prompt) }()
	select {
	case <-task.Played:
	case err := <-ended:
		r.err = cmp.Or(err, errors.New("the turn ended before it could be cancelled"))
		return
	}
	time.Sleep(settling)
	start := time.Now()
	r.editor.send(object{"method": "session/cancel", "params": object{"sessionId": r.session}})
	if <-ended == nil {
		r.figures[cancelTime.Key] = since(start)
	}
}

func (r *run) timeRelay() {
	chunks := make([]string, relayChunks)
	for i := range chunks {
		chunks[i] = fmt.Sprintf("w%d ", i)
	}
	task := r.model.Task(scripted.Say(chunks...))
	if r.play(task); r.err != nil {
		return
	}
	r.figures[relayTime.Key] = since(task.Sent)
	if !strings.Contains(r.editor.takeText(), strings.TrimSpace(strings.Join(chunks, ""))) {
		r.err = errors.New("the long answer did not arrive whole")
	}
}

func (r *run) edit() float64 { return r.create(r.agent.Write) }

func (r *run) command() float64 { return r.create(r.agent.Run) }

// create times a turn that makes a new file, and checks that it did.
func (r *run) create(call ToolCall) float64 {
	const line = "hello"
	path := filepath.Join(r.project, fmt.Sprintf("bench_%d.txt", time.Now().UnixNano()))
	r.made = append(r.made, path)
	command := fmt.Sprintf("echo %s > '%s'", line, strings.ReplaceAll(path, "'", `'\''`))
	took := r.play(r.model.Task(call.step(map[string]string{"FILE": path, "LINE": line, "COMMAND": command}), scripted.Say("Done.")))
	if text, _ := os.ReadFile(path); r.err == nil && string(text) != line+"\n" {
		r.err = fmt.Errorf("the tool %s did not write its file", call.Tool)
	}
	return took
}

// play times a turn from the prompt to its response.
func (r *run) play(task *scripted.Task) float64 {
	if r.err != nil {
		return 0
	}
	start := time.Now()
	r.err = r.editor.play(r.session, task)
	return since(start)
}

// play sends a task's prompt, and checks that the agent asked the model for every step.
func (e *editor) play(session string, task *scripted.Task) error {
	e.takeText()
	if err := e.prompt(session, task.Prompt); err != nil {
		return err
	}
	select {
	case <-task.Played:
		return nil
	default:
		return fmt.Errorf("the turn ended early, with %.300q", e.takeText())
	}
}

func since(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }
