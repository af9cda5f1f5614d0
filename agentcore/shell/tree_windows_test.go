package shell

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

const roleVariable = "TREE_TEST_ROLE"

// TestMain lets the test program stand in for a server, its command and the command's daemon.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "server":
		if _, err := startTree(playing("command", os.Stdout), "", nil); err != nil {
			panic(err)
		}
		time.Sleep(time.Hour)
	case "command":
		if err := playing("daemon", os.Stdout).Start(); err != nil {
			panic(err)
		}
	case "daemon":
		fmt.Println(os.Getpid())
		time.Sleep(time.Hour)
	default:
		m.Run()
	}
}

func playing(role string, output *os.File) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stdout = append(os.Environ(), roleVariable+"="+role), output
	return cmd
}

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// daemonOf starts a role, and returns a handle on the daemon that it leads to.
func daemonOf(t *testing.T, role string, start func(*exec.Cmd)) windows.Handle {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	start(playing(role, writer))
	writer.Close()
	pid := check(strconv.Atoi(strings.TrimSpace(check(bufio.NewReader(reader).ReadString('\n')))))
	daemon := check(windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_TERMINATE, false, uint32(pid)))
	t.Cleanup(func() {
		_ = windows.TerminateProcess(daemon, 1)
		_ = windows.CloseHandle(daemon)
	})
	return daemon
}

func endsWithin(process windows.Handle, limit time.Duration) bool {
	return check(windows.WaitForSingleObject(process, uint32(limit.Milliseconds()))) == windows.WAIT_OBJECT_0
}

func TestEndingATreeEndsItsOrphans(t *testing.T) {
	var job *tree
	daemon := daemonOf(t, "command", func(cmd *exec.Cmd) { job = check(startTree(cmd, "", nil)) })
	defer job.release()
	if code := job.waitForLeader(); code != 0 || !job.running() || endsWithin(daemon, 0) {
		t.Fatalf("the command gave %d, and its daemon should outlive it", code)
	}
	job.end()
	if !endsWithin(daemon, time.Minute) || job.running() {
		t.Error("the daemon outlived its tree")
	}
}

func TestAKilledServerLeavesNoProcess(t *testing.T) {
	var server *exec.Cmd
	daemon := daemonOf(t, "server", func(cmd *exec.Cmd) { server = check(cmd, cmd.Start()) })
	_ = server.Process.Kill()
	_ = server.Wait()
	if !endsWithin(daemon, time.Minute) {
		t.Error("the daemon outlived the server")
	}
}
