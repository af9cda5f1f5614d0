package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

var (
	errDialog   = errors.New("A dialog is open. Answer it with browser_dialog.")
	errUnwanted = errors.New("The page tried to go there by itself. Use browser_navigate to follow it.")
)

// operation is one tool call's work in the browser.
type operation struct {
	ctx  context.Context
	stop context.CancelCauseFunc
	// visits brings the hosts that a tab wants to go to.
	visits chan visit
}

type visit struct {
	url    *url.URL
	answer chan error
}

// perform runs work within a time limit, which pauses while admit asks about a new host.
func (w *window) perform(ctx context.Context, limit time.Duration, admit func(*url.URL) error, work func(context.Context) (object, error)) (object, error) {
	op := &operation{visits: make(chan visit)}
	op.ctx, op.stop = context.WithCancelCause(ctx)
	defer op.stop(nil)
	w.locked(func() { w.running = op })
	defer w.locked(func() { w.running = nil })
	timer := time.AfterFunc(limit, func() { op.stop(fmt.Errorf("The page did not answer within %s, so its tab was closed.", limit)) })
	defer timer.Stop()

	var result object
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work(op.ctx)
		done <- err
	}()
	answers := map[string]error{}
	for {
		select {
		case v := <-op.visits:
			if _, asked := answers[v.url.Host]; !asked && timer.Stop() {
				answers[v.url.Host] = admit(v.url)
				timer.Reset(limit)
			} else if !asked {
				answers[v.url.Host] = errUnwanted
			}
			v.answer <- answers[v.url.Host]
		case err := <-done:
			if t := w.front(); !timer.Stop() && err != nil && t != nil {
				t.close() // a page that hangs would hold up every later call
			}
			return w.conclude(result, err)
		}
	}
}

// conclude adds to a result what happened on the side.
func (w *window) conclude(result object, err error) (object, error) {
	if result == nil {
		result = object{}
	}
	t := w.front()
	w.mu.Lock()
	defer w.mu.Unlock()
	if errors.Is(err, errDialog) && t != nil && t.dialog != nil {
		result["dialog"], result["hint"], err = t.dialog, errDialog.Error(), nil
	}
	if len(w.problems) > 0 && err != nil {
		err = fmt.Errorf("%w\n%s", err, strings.Join(w.problems, "\n"))
	} else if len(w.problems) > 0 {
		result["failed_requests"] = w.problems
	}
	w.problems, result["success"] = nil, err == nil
	return result, err
}

// decide lets a frame's request for a document go on, or aborts it, which leaves the page as it was.
func (t *tab) decide(request, address string, mainFrame bool) {
	u, err := t.proxy.guard.Load().Parse(address)
	if err == nil && mainFrame {
		err = t.admit(u)
	}
	if err == nil {
		t.conn.send(t.session, "Fetch.continueRequest", object{"requestId": request})
		return
	}
	t.report(address, err)
	t.conn.send(t.session, "Fetch.failRequest", object{"requestId": request, "errorReason": "Aborted"})
	var useless bool
	if t.locked(func() { useless = mainFrame && t.blank && len(t.tabs) > 1 }); useless {
		t.close()
	}
}

func (w *window) admit(u *url.URL) error {
	w.mu.Lock()
	known, op := w.admitted[u.Host], w.running
	w.mu.Unlock()
	if known {
		return nil
	} else if op == nil {
		return errUnwanted
	}
	v := visit{u, make(chan error)}
	select {
	case op.visits <- v:
	case <-op.ctx.Done():
		return errUnwanted
	}
	if err := <-v.answer; err != nil {
		return err
	}
	w.locked(func() { w.admitted[u.Host] = true })
	return nil
}
