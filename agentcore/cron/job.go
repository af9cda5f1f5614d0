package cron

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The states of a job, and the outcomes of a run.
const (
	stateScheduled = "scheduled"
	statePaused    = "paused"
	stateCompleted = "completed"
	statusOK       = "ok"
	statusError    = "error"
)

const deliverLocal = "local"

// understood are the fields that a run here honours, or that only keep records.
const understood = " id name prompt skill skills model provider model_snapshot provider_snapshot workdir deliver origin" +
	" schedule schedule_display repeat enabled state paused_at paused_reason created_at next_run_at" +
	" last_run_at last_status last_error last_delivery_error run_claim fire_claim "

// Job is an entry of jobs.json. Its exported fields are a reading of the stored
// ones, which are written back as they came unless they were set.
type Job struct {
	ID               string   `json:"id"`
	Name             string   `json:"name"`
	Prompt           string   `json:"prompt"`
	Skills           []string `json:"skills"`
	Skill            string   `json:"skill"`
	Model            string   `json:"model"`
	Provider         string   `json:"provider"`
	ModelSnapshot    string   `json:"model_snapshot"`
	ProviderSnapshot string   `json:"provider_snapshot"`
	Workdir          string   `json:"workdir"`
	Deliver          string   `json:"deliver"`
	Schedule         Schedule `json:"schedule"`
	Repeat           repeat   `json:"repeat"`
	Enabled          bool     `json:"enabled"`
	State            string   `json:"state"`
	NextRunAt        string   `json:"next_run_at"`
	LastRunAt        string   `json:"last_run_at"`
	LastStatus       string   `json:"last_status"`
	LastError        string   `json:"last_error"`
	RunClaim         claim    `json:"run_claim"`
	FireClaim        claim    `json:"fire_claim"`

	stored map[string]json.RawMessage
	// misread is set if a stored field has the wrong type.
	misread error
}

type repeat struct {
	// Times is 0 for no limit.
	Times     int `json:"times"`
	Completed int `json:"completed"`
}

// claim is upstream's mark on a job that it is running.
type claim struct {
	At string `json:"at"`
}

type fields = map[string]any

func readJob(stored map[string]json.RawMessage) *Job {
	j := &Job{Enabled: true, stored: stored}
	j.misread = json.Unmarshal(encode(stored), j)
	if j.Skills == nil && j.Skill != "" {
		j.Skills = []string{j.Skill}
	}
	return j
}

// encode is for values that JSON can always hold.
func encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return out.Bytes()
}

func (j *Job) set(changes fields) {
	stored := map[string]json.RawMessage{}
	maps.Copy(stored, j.stored)
	for name, value := range changes {
		stored[name] = encode(value)
	}
	*j = *readJob(stored)
}

func orNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func (j *Job) setRepeat(times, completed int) {
	j.set(fields{"repeat": fields{"times": orNull(times), "completed": completed}})
}

func (j *Job) usedUp() bool { return j.Repeat.Times > 0 && j.Repeat.Completed >= j.Repeat.Times }

func (j *Job) active() bool { return j.Enabled && j.State != statePaused }

// foreign returns the fields in use that mean nothing to a run here, with their values.
func (j *Job) foreign() (names, values []string) {
	for _, name := range slices.Sorted(maps.Keys(j.stored)) {
		var value bytes.Buffer
		_ = json.Compact(&value, j.stored[name]) // It was parsed before.
		isEmpty := slices.Contains([]string{"null", "false", "0", `""`, "[]", "{}"}, value.String())
		if !isEmpty && !strings.Contains(understood, " "+name+" ") {
			names, values = append(names, name), append(values, value.String())
		}
	}
	return names, values
}

// obstacle says why only upstream may run the job, or is empty.
func (j *Job) obstacle(now time.Time) string {
	foreign, _ := j.foreign()
	switch {
	case j.misread != nil:
		return fmt.Sprintf("a field has the wrong type (%v)", j.misread)
	case !filepath.IsLocal(j.ID) || j.ID == "." || strings.ContainsAny(j.ID, `/\`):
		return "its id cannot name a folder"
	case cmp.Or(j.Deliver, deliverLocal) != deliverLocal:
		return "it delivers to " + j.Deliver
	case len(foreign) > 0:
		return "it uses " + strings.Join(foreign, " and ")
	case j.Provider != "" && j.Model == "":
		return "it names a provider without a model"
	case j.Schedule.Kind == kindOnce:
		return ""
	}
	if _, err := j.Schedule.next(now); err != nil {
		return "its schedule cannot be followed: " + err.Error()
	}
	return ""
}
