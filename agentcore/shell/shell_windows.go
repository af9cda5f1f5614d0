package shell

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// printDir also puts PATH back in the form that the next shell starts from.
const printDir = `command pwd -W; command printf '\0'; PATH=$(/usr/bin/cygpath -wp "$PATH")`

// findShell finds Git Bash. The bash.exe on PATH is usually WSL's, which sees
// other paths, and Git's bin\bash.exe lengthens PATH each time it starts.
func findShell() (string, error) {
	var installs []string
	if git, err := exec.LookPath("git"); err == nil {
		installs = append(installs, filepath.Join(git, `..\..`), filepath.Join(git, `..\..\..`))
	}
	installs = append(installs, os.Getenv("ProgramFiles")+`\Git`, os.Getenv("LocalAppData")+`\Programs\Git`)
	for _, install := range installs {
		if bash, err := exec.LookPath(filepath.Join(install, `usr\bin\bash.exe`)); err == nil {
			return bash, nil
		}
	}
	return "", errors.New("Commands need Git Bash. Install Git for Windows, then restart the editor.")
}

// loginLaunch starts Git Bash as a login shell, which reads ~/.bashrc by itself.
func loginLaunch(shell string, file *exchange, _ bool) launch {
	return launch{argv: file.argv(shell, "-l"), env: append([]string{"MSYSTEM=MINGW64"}, os.Environ()...), input: file.File}
}
