package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/cron"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/provider"
)

const jobSource = "cron"

const jobBrief = "This is a scheduled job. Nobody is present: calls that need approval are refused, and questions go unanswered. " +
	"Your last message is saved as the job's report. If there is nothing to report, answer only [SILENT]."

var errUnattended = errors.New("this is a scheduled job, and nobody is there to approve it")

// RunJob does a scheduled job in a session of its own. Whatever the default
// mode would ask about is refused, however the user's own sessions are set.
func RunJob(ctx context.Context, home config.Home, sessionID string, job *cron.Job) cron.Outcome {
	a := New(home)
	a.source.Override("approvals.mode", "manual")
	front := &jobFront{}
	response, err := a.runJob(ctx, sessionID, job, front)
	err = errors.Join(err, a.Close())
	front.mu.Lock()
	defer front.mu.Unlock()
	return cron.Outcome{Response: response, Refused: front.refused, Warnings: front.warnings, Failure: err}
}

func (a *Agent) runJob(ctx context.Context, sessionID string, job *cron.Job, front Frontend) (string, error) {
	dir := job.Workdir
	if dir == "" { // The scheduler's own folder could be anywhere, and would be readable unasked.
		dir = filepath.Join(a.home.Private(), "cron-folder")
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", err
		}
	}
	s, err := a.NewSession(sessionID, Options{Dir: dir, Source: jobSource, Frontend: front})
	if err != nil {
		return "", err
	}
	s.policy.SetMode(approval.Default)
	s.relay.start()
	if err := s.chooseJobModel(job); err != nil {
		return "", err
	}
	prompt, err := s.jobPrompt(ctx, job)
	if err != nil {
		return "", err
	}
	return s.answerJob(ctx, prompt)
}

// chooseJobModel refuses, as upstream does, to spend on another model than the one that a job was made for.
func (s *Session) chooseJobModel(job *cron.Job) error {
	choice := job.Model
	if job.Provider != "" {
		choice = provider.ID(job.Provider, job.Model)
	}
	model, err := provider.Resolve(s.config(), choice)
	if err != nil {
		return err
	}
	s.fixedModel = model
	made, _ := provider.Known(s.config(), job.ProviderSnapshot)
	family, _, _ := strings.Cut(model.Provider, ":") // Upstream notes every named endpoint as "custom".
	providerMoved := job.Provider == "" && job.ProviderSnapshot != "" && made != model.Provider && job.ProviderSnapshot != family
	modelMoved := job.Model == "" && job.ModelSnapshot != "" && !strings.EqualFold(job.ModelSnapshot, model.Name)
	if providerMoved || modelMoved {
		return fmt.Errorf("the job was made for %s:%s, but the model is now %s. Choose one with: hermes-acp cron edit %s --model MODEL",
			job.ProviderSnapshot, job.ModelSnapshot, model.ID(), job.ID)
	}
	return nil
}

func (s *Session) jobPrompt(ctx context.Context, job *cron.Job) (*llm.Message, error) {
	text := cmp.Or(strings.TrimSpace(job.Prompt), "Follow the skill: "+strings.Join(job.Skills, ", "))
	sent := notesOpen + jobBrief + notesClose
	for _, name := range job.Skills {
		skill, err := stateOf[*sessionSkills](s).Catalog().Find(name)
		if err != nil {
			return nil, err
		}
		view, err := skill.Open(ctx, s.config(), s.id)
		if err != nil {
			return nil, err
		}
		sent += view.Prompt() + "\n\n"
	}
	return &llm.Message{Role: llm.User, Text: text, Sent: sent + text}, nil
}

// answerJob goes straight to the model, since a slash command could widen the job's permissions.
func (s *Session) answerJob(ctx context.Context, prompt *llm.Message) (response string, err error) {
	slot := s.Reserve(ctx)
	defer slot.Release()
	if err := slot.wait(); err != nil {
		return "", err
	}
	stop, err := s.runTurn(slot.ctx, prompt)
	s.saveTurn(slot.ctx)
	if n := len(s.history.messages); n > 0 && s.history.messages[n-1].Role == llm.Assistant {
		response = strings.TrimSpace(s.history.messages[n-1].Text)
	}
	switch {
	case ctx.Err() != nil:
		err = errors.New("the scheduler was stopped during the run")
	case err == nil && (stop != Finished || response == ""):
		err = errors.New("the model stopped without a full answer")
	}
	return response, err
}

// jobFront refuses every question, and keeps what the user should read later.
type jobFront struct {
	NoBuffers

	mu                sync.Mutex
	refused, warnings []string
}

func (f *jobFront) Show(e event.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if notice, ok := e.(event.Notice); ok && notice.Warning {
		f.warnings = append(f.warnings, notice.Text)
	}
}

func (f *jobFront) Ask(_ context.Context, question event.Approval) (event.Answer, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refused = append(f.refused, cmp.Or(question.Call.Command, question.Call.Title))
	return event.Answer{}, errUnattended
}
