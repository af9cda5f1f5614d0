package acptest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes-acp/internal/scripted"
)

// World is one test's scratch folders and model. It outlives the servers started in it.
type World struct {
	Model    *scripted.Model
	Dir      string // the project
	Home     string // HERMES_HOME
	UserHome string // HOME
	StartDir string // the server's working directory, where nothing should land

	t        testing.TB
	temp     string
	settings settings
}

// NewWorld prepares a world without starting a server.
func NewWorld(t testing.TB, options ...Option) *World {
	t.Helper()
	model, err := scripted.Start()
	must(t, err)
	root := scratchDir(t)
	t.Cleanup(func() {
		model.Close()
		if err := model.Err(); err != nil {
			t.Errorf("the model refused: %v", err)
		}
	})
	folder := func(name string) string {
		path := filepath.Join(root, name)
		must(t, os.Mkdir(path, 0o700))
		return path
	}
	w := &World{
		Model: model, Dir: folder("project"), Home: folder("hermes"), UserHome: folder("user"), StartDir: folder("start"),
		t: t, temp: folder("tmp"), settings: settings{config: defaultConfig}.with(options),
	}
	if w.settings.config != "" {
		w.WriteConfig(w.settings.config)
	}
	for name, content := range w.settings.files {
		w.Write(name, content)
	}
	return w
}

// scratchDir is not t.TempDir, whose path holds the test's name: paths are all over the
// messages, and a check for a word of that name would find it there.
func scratchDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "w")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	resolved, err := filepath.EvalSymlinks(dir)
	must(t, err)
	return resolved
}

// WriteConfig replaces config.yaml. {{URL}} stands for the model's address.
func (w *World) WriteConfig(yaml string) {
	w.t.Helper()
	w.Write(filepath.Join(w.Home, "config.yaml"), w.withURL(yaml))
}

func (w *World) withURL(text string) string {
	return strings.ReplaceAll(text, "{{URL}}", w.Model.URL())
}

// Environ is the clean environment of every program started in the world.
func (w *World) Environ() []string { return w.environ(w.settings) }

func (w *World) environ(s settings) []string {
	// With the model as its proxy, a request for an outside host fails the test instead of leaving.
	proxy := strings.TrimSuffix(w.Model.URL(), "/v1")
	env := []string{
		"HOME=" + w.UserHome, "USERPROFILE=" + w.UserHome, "HERMES_ACP_DISCOVER_MODELS=false", "HERMES_ACP_BWRAP=none", "HERMES_HOME=" + w.Home,
		"TMPDIR=" + w.temp, "TMP=" + w.temp, "SHELL=/bin/sh", "LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0",
		"HTTP_PROXY=" + proxy, "HTTPS_PROXY=" + proxy, "NO_PROXY=127.0.0.1,localhost",
	}
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec"} {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	for _, entry := range s.env {
		env = append(env, w.withURL(entry))
	}
	return slices.Clip(env)
}

// Output is what a finished program left behind.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a subcommand of hermes-acp in the project, with no input.
func (w *World) Run(args ...string) Output {
	w.t.Helper()
	return w.Exec("", Binary(w.t), args...)
}

// Spawn starts a subcommand of hermes-acp in the project. The caller waits for it.
func (w *World) Spawn(args ...string) *exec.Cmd {
	w.t.Helper()
	cmd := exec.CommandContext(w.t.Context(), Binary(w.t), args...)
	cmd.Dir, cmd.Env = w.Dir, w.Environ()
	must(w.t, cmd.Start())
	return cmd
}

// Exec runs any program in the project, with the world's environment and the given input.
func (w *World) Exec(input, program string, args ...string) Output {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.Dir, w.Environ(), patience
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		w.t.Fatalf("%s did not finish: %v\n%s%s", cmd, err, &stdout, &stderr)
	}
	checkNoCrash(w.t, stderr.String())
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Git runs git in the project, expects it to succeed, and returns its output.
func (w *World) Git(args ...string) string {
	w.t.Helper()
	identity := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}
	output := w.Exec("", Need(w.t, "git"), append(identity, args...)...)
	if output.Code != 0 {
		w.t.Fatalf("git %q: %s%s", args, output.Stdout, output.Stderr)
	}
	return output.Stdout
}

// AwaitRequest waits for the model's nth request, counting from 1.
func (w *World) AwaitRequest(n int) scripted.Request {
	w.t.Helper()
	Await(w.t, "a request to the model", func() bool { return len(w.Model.Requests()) >= n })
	return w.Model.Requests()[n-1]
}

// LastRequest returns the newest request to the model.
func (w *World) LastRequest() scripted.Request {
	w.t.Helper()
	requests := w.Model.Requests()
	if len(requests) == 0 {
		w.t.Fatal("the model has had no request")
	}
	return requests[len(requests)-1]
}

// LastResult returns the newest tool result that the model was sent.
func (w *World) LastResult() scripted.Result {
	w.t.Helper()
	results := w.LastRequest().Results()
	if len(results) == 0 {
		w.t.Fatal("the model's last request holds no tool result")
	}
	return results[len(results)-1]
}
