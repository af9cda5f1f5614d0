package agentcore

// CommandInfo describes a built-in slash command.
type CommandInfo struct {
	Name, Hint, Description string
	Aliases                 []string
}

// BuiltinCommands describes the slash commands that every session has, by name.
func BuiltinCommands() (all []CommandInfo) {
	for _, c := range new(Session).commands() {
		all = append(all, CommandInfo{c.name, c.hint, c.description, c.aliases})
	}
	return all
}
