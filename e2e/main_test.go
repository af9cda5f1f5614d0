// Package e2e tests the built binary as an editor would use it. Only the model is scripted.
package e2e

import (
	"os"
	"testing"

	"hermes-acp/internal/acptest"
)

func TestMain(m *testing.M) { os.Exit(acptest.Main(m)) }
