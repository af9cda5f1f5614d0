//go:build journey

// Package journeys drives hermes-acp from programs that other people wrote.
//
// They are looked up under $TOOLS, and a missing one fails the test. Editors reach for
// the network by themselves, so run the journeys where there is only loopback:
//
//	unshare -n sh -c 'ip link set lo up && exec "$@"' sh go test -tags journey ./journeys
package journeys

import (
	"os"
	"path/filepath"
	"testing"

	"hermes-acp/internal/acptest"
)

func TestMain(m *testing.M) { os.Exit(acptest.Main(m)) }

// tool returns the path of a file under $TOOLS.
func tool(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(os.Getenv("TOOLS"), name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("set TOOLS to a folder that holds %s: %v", name, err)
	}
	return path
}
