//go:build linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
)

// dockerStandIn notes its arguments, and runs on this machine what a container would.
// As under a real engine, that is in a session of its own, out of the server's reach.
const dockerStandIn = `#!/bin/sh
printf '[%s]' "$@" >"$0.$1"
case $1 in
run) for last; do :; done; sh -c "$last"; touch "$0.stopped" ;;
exec) exec 3<&0; (env -i PATH="$PATH" HOME="$HOME" setsid -f sh <&3) | cat ;;
esac
`

func dockerStart(t *testing.T, client, settings string, options ...acptest.Option) (e *acptest.Editor, path string) {
	t.Helper()
	acptest.Need(t, "setsid")
	w := acptest.NewWorld(t, acptest.Config("terminal:\n  backend: docker\n"+settings))
	path = filepath.Join(w.UserHome, "docker")
	w.Write(path, client)
	w.Chmod(path, 0o755)
	return w.Start(append(options, acptest.Env("HERMES_DOCKER_BINARY="+path))...), path
}

func TestDockerBackendWithAStandInClient(t *testing.T) {
	t.Parallel()
	e, client := dockerStart(t, dockerStandIn, "")
	acptest.CheckRemoteBackend(t, e)
	acptest.Contains(t, e.Read(client+".run"), "[--workdir][/root]", `[--mount][type=bind,"source=`+e.Home+`/sandboxes/docker/default/workspace",target=/workspace]`)
}

func TestDockerGetsUpstreamsSettings(t *testing.T) {
	t.Parallel()
	e, client := dockerStart(t, dockerStandIn, `  docker_image: example:1
  docker_mount_cwd_to_workspace: true
  docker_volumes: ["/my data:/data:ro"]
  docker_network: false
  docker_env: {LEVEL: 3}
  docker_forward_env: [MINE, OPENAI_API_KEY]
  docker_extra_args: [--read-only]
  container_cpu: 0.5
  container_memory: 256
  container_persistent: false
`, acptest.Env("MINE=forwarded", "OPENAI_API_KEY=withheld"))
	s := e.NewSession()
	acptest.Equal(t, "variables", terminalResult(e, s, "echo $LEVEL $MINE $OPENAI_API_KEY").Field("output"), "3 forwarded")
	acptest.Contains(t, s.Messages().Text(), "mounted at /workspace")
	name := strings.TrimSuffix(strings.TrimPrefix(e.Read(client+".exec"), "[exec][--interactive]"), "[sh]")
	acptest.Equal(t, "arguments", e.Read(client+".run"), "[run][--rm][--interactive][--init][--name]"+name+"[--workdir][/workspace]"+
		"[--security-opt][no-new-privileges][--pids-limit][256][--cap-drop][ALL]"+
		"[--cap-add][CHOWN][--cap-add][DAC_OVERRIDE][--cap-add][FOWNER][--cap-add][SETUID][--cap-add][SETGID]"+
		`[--cpus][0.5][--memory][256m][--network][none][--mount][type=bind,"source=`+e.Dir+`",target=/workspace]`+
		"[--volume][/my data:/data:ro][--read-only][--entrypoint][sh][example:1][-c][echo started; exec cat >/dev/null]")
	s.Close()
	e.AwaitFile(client + ".stopped")
}

func TestDockerThatFailsRunsNothingHere(t *testing.T) {
	t.Parallel()
	e, _ := dockerStart(t, "#!/bin/sh\necho no engine is running >&2; exit 125\n", "")
	acptest.Contains(t, terminalResult(e, e.NewSession(), "touch "+e.Path("ran")).Field("error"), "did not start", "no engine is running")
	e.WantNoFile("ran")
}
