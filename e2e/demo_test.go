package e2e

import (
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
)

func TestDemoUndoesACommandAndKeepsAHandEdit(t *testing.T) {
	t.Parallel()
	out := acptest.NewWorld(t).Run("demo").Stdout
	acptest.Contains(t, out, "+Fixed a typo", "changed while a command ran")
	afterRollbacks := out[strings.LastIndex(out, "> /rollback 1"):]
	acptest.Contains(t, afterRollbacks, "Helo, {name}", "# typed by hand")
	acptest.Lacks(t, afterRollbacks, "NOTES.txt")
}
