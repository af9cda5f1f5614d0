package bench

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
)

// Comparison is what to measure.
type Comparison struct {
	Agents   []Agent // the first is compared with the rest
	Runs     int
	Tree     string // an absolute path, or "" for a small project
	Scratch  string // an empty folder
	Progress io.Writer
}

// Report is the outcome of a comparison.
type Report struct {
	Version int      `json:"version"`
	Project string   `json:"project"`
	Machine string   `json:"machine"`
	Runs    int      `json:"runs"`
	Metrics []Metric `json:"metrics"`
	Results []Result `json:"results"`
}

// Result is what one agent achieved.
type Result struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Samples has a value for each run, by the metric's key. It is empty if Error is set.
	Samples map[string][]float64 `json:"samples"`
	Error   string               `json:"error,omitempty"`
}

// Run measures the agents by turns, so that a change in the machine's load falls on all alike.
// An agent's first run fills its home and counts only towards the figures for an empty home.
// An agent that fails is dropped, with the reason in its result.
func (c Comparison) Run(ctx context.Context) (*Report, error) {
	report := &Report{
		Version: 1, Project: fmt.Sprintf("%d-file project", smallProject), Runs: c.Runs, Metrics: smallMetrics,
		Machine: fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU()),
	}
	if c.Tree != "" {
		report.Project, report.Metrics = filepath.Base(c.Tree), treeMetrics
	}
	var rigs []*rig
	for i, agent := range c.Agents {
		r, err := newRig(agent, filepath.Join(c.Scratch, fmt.Sprint(i)), c.Tree)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", agent.ID, err)
		}
		defer r.model.Close()
		rigs = append(rigs, r)
		report.Results = append(report.Results, Result{Name: agent.Name, Samples: map[string][]float64{}})
	}
	for round := 0; round <= c.Runs; round++ {
		for i, r := range rigs {
			if result := &report.Results[i]; result.Error == "" && ctx.Err() == nil {
				fmt.Fprintf(c.Progress, "%s: run %d of %d\n", r.agent.ID, round+1, c.Runs+1)
				if err := c.sample(r, round, report.Metrics, result); err != nil {
					result.Samples, result.Error = nil, err.Error()
				}
			}
		}
	}
	return report, ctx.Err()
}

func (c Comparison) sample(r *rig, round int, metrics []Metric, result *Result) error {
	if c.Tree != "" && round == 0 {
		warm(c.Tree)
	}
	run, err := r.measure(c.Tree == "" && round > 0)
	if err != nil {
		return err
	}
	if round == c.Runs {
		size, err := folderSize(r.home)
		if err != nil {
			return err
		}
		run.figures[homeSize.Key] = float64(size) / mebibyte
	}
	result.Version = run.version
	for _, metric := range metrics {
		needsEmptyHome := metric == firstEdit || metric == firstCommand
		if value, measured := run.figures[metric.Key]; measured && needsEmptyHome == (round == 0) {
			result.Samples[metric.Key] = append(result.Samples[metric.Key], value)
		}
	}
	return nil
}

// value returns the median of a metric's samples.
func (r Result) value(metric Metric) (value float64, measured bool) {
	if len(r.Samples[metric.Key]) == 0 {
		return 0, false
	}
	return median(r.Samples[metric.Key]), true
}

// lead returns the best figure among the other agents, divided by the first agent's.
func (r *Report) lead(metric Metric) (ratio float64, known bool) {
	own, _ := r.Results[0].value(metric)
	for _, peer := range r.Results[1:] {
		if value, measured := peer.value(metric); measured && own > 0 && (!known || value/own < ratio) {
			ratio, known = value/own, true
		}
	}
	return ratio, known
}
