// Package acptest is a fake editor that drives the built hermes-acp binary through the
// ACP Go SDK's client. A test reads like a bug report:
//
//	e := acptest.Start(t, acptest.Files{"a.txt": "old\n"})
//	s := e.NewSession()
//	turn := s.Prompt("Change it", scripted.Replace("a.txt", "old", "new"), scripted.Say("Done."))
//	turn.WantStatuses("completed")
//	e.WantFile("a.txt", "new\n")
//	s.Prompt("/rollback 1")
//	e.WantFile("a.txt", "old\n")
//
// By default the editor offers no fs methods and allows each approval once.
//
// Whatever else it checks, a test fails if the server writes anything but messages that
// fit the official schema, uses a method that was not offered, panics, has a data race
// or outlives its input, or if the model gets an invalid or unscripted request.
//
// Set HERMES_ACP_TEST_BINARY to test a ready binary instead of building one.
package acptest
