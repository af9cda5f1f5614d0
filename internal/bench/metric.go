package bench

import "slices"

// Metric is one row of a report. Less is better in each.
type Metric struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	Unit  string `json:"unit"`
}

var (
	initializeTime = Metric{"initialize", "Start to initialize reply", "ms"}
	firstAnswer    = Metric{"first_answer", "Start to first answer", "ms"}
	chatTurn       = Metric{"chat_turn", "Chat turn", "ms"}
	editTurn       = Metric{"edit_turn", "Turn with one edit", "ms"}
	commandTurn    = Metric{"command_turn", "Turn with one command", "ms"}
	cancelTime     = Metric{"cancel", "Cancel", "ms"}
	relayTime      = Metric{"relay", "Relay 20,000 chunks", "ms"}
	memoryUsed     = Metric{"memory", "Memory, with children", "MiB"}
	firstRequest   = Metric{"first_request", "First request to the model", "KB"}
	firstEdit      = Metric{"first_edit", "Empty home to first edit done", "ms"}
	firstCommand   = Metric{"first_command", "Empty home to first command done", "ms"}
	homeSize       = Metric{"home", "Home afterwards", "MiB"}

	smallMetrics = []Metric{initializeTime, firstAnswer, chatTurn, editTurn, commandTurn, cancelTime, relayTime, memoryUsed, firstRequest}
	treeMetrics  = []Metric{chatTurn, editTurn, commandTurn, firstEdit, firstCommand, homeSize}
)

const mebibyte = 1 << 20

// figures holds values by the keys of their metrics.
type figures = map[string]float64

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
