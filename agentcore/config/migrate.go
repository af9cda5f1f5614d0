package config

import "fmt"

// respellings are older keys and today's, which both programs read.
var respellings = [...][2]string{
	{"model.model", "model.default"}, {"model.name", "model.default"}, {"model.api_base", "model.base_url"},
	{"provider", "model.provider"}, {"base_url", "model.base_url"}, {"context_length", "model.context_length"},
	{"max_turns", "agent.max_turns"},
	{"compression.summary_model", "auxiliary.compression.model"},
	{"compression.summary_provider", "auxiliary.compression.provider"},
	{"compression.summary_base_url", "auxiliary.compression.base_url"},
}

// Migrate moves settings from older keys to today's, and describes each move.
// It leaves _config_version to upstream, whose own migrations depend on it.
func (d *Draft) Migrate() (moves []string, err error) {
	for _, keys := range respellings {
		old, current := keys[0], keys[1]
		value, taken := d.written(old), d.written(current)
		if isVoid(value) || isBlank(value) || !isVoid(taken) && !isBlank(taken) {
			continue
		}
		if err := d.put(current, bare(value)); err != nil {
			return nil, err
		}
		if err := d.Unset(old); err != nil {
			return nil, err
		}
		moves = append(moves, fmt.Sprintf("%s is now %s", old, current))
	}
	return moves, nil
}
