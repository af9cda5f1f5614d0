// Package filelimit applies the setting for how many files may be open.
package filelimit

import "hermes-acp/agentcore/config"

var softLimit = config.Declare[any]("runtime.nofile_soft_limit", 4096,
	"How many open files to allow at least, up to the system's hard limit. 0, false or null changes nothing.").NullMeans(false)

// Raise lifts the soft limit to the configured one, and never lowers it.
func Raise(home config.Home) { raise(func() int { return configured(home) }) }

// configured is 0 if the limit is to be left alone.
func configured(home config.Home) int {
	cfg, _ := config.NewSource(home).Current() // Broken settings are reported where they matter.
	limit, _ := softLimit.Get(cfg).(int)
	return limit
}
