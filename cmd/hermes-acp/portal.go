package main

import (
	"github.com/spf13/cobra"

	"hermes-acp/agentcore/portal"
)

// Leaving in the middle of a refresh would lose the login for every program.
func init() { cobra.OnFinalize(portal.Settle) }
