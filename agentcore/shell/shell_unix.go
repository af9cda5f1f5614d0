//go:build unix

package shell

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
)

const printDir = `command pwd; command printf '\0'`

func findShell() (string, error) {
	for _, name := range []string{"bash", "/bin/bash"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "/bin/sh", nil
}

// handOver is a line that every login shell understands, POSIX or not. The
// rest travels in variables, so no shell's own quoting rules matter. Start-up
// files get an empty input, and cannot read the command in its place.
const handOver = `exec /bin/sh -c 'exec "$__hermes_shell" -c "$__hermes_wrapper" sh "$__hermes_path" <"$__hermes_path"'`

// loginLaunch starts the user's shell, which hands its environment to ours.
func loginLaunch(shell string, file *exchange, interactive bool) launch {
	userShell, _ := exec.LookPath(os.Getenv("SHELL"))
	argv := []string{cmp.Or(userShell, shell)}
	name, command := filepath.Base(argv[0]), handOver
	if name != "csh" && name != "tcsh" { // these take -l only as their one option
		argv = append(argv, "-l")
	}
	if interactive {
		argv = append(argv, "-i")
		if name == "bash" { // as a login shell, it leaves this file to the profile
			command = `[ -r ~/.bashrc ] && . ~/.bashrc; ` + command
		}
	}
	return launch{
		argv: append(argv, "-c", command),
		env:  append(os.Environ(), "__hermes_shell="+shell, "__hermes_wrapper="+wrapper, "__hermes_path="+file.Name()),
	}
}
