// Package browser drives Chromium for the browser_* tools, over the DevTools protocol.
//
// Pages live in a private browser context whose proxy is the web guard. The
// proxy judges every connection; a tab's move to a new host also needs approval.
package browser

import (
	"context"
	"fmt"
	"net/url"
	"sync"
	"time"

	"hermes-acp/agentcore/shell"
	"hermes-acp/agentcore/tools"
	"hermes-acp/agentcore/web"
	"hermes-acp/internal/markdown"
)

// DefaultAddress is where a browser with remote debugging usually listens.
const DefaultAddress = "http://127.0.0.1:9222"

// Browser is one session's browser, which starts with the first navigation.
// Its tools and commands take turns; only Available and Close may overlap them.
type Browser struct {
	session web.Session
	shell   *shell.Session

	mu     sync.Mutex
	window *window
	// address is set while the user's own browser is in use.
	address string
}

// New starts nothing.
func New(session web.Session, sh *shell.Session) *Browser {
	return &Browser{session: session, shell: sh}
}

func (b *Browser) state() (*window, string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.window, b.address
}

func (b *Browser) replace(w *window, address string) {
	b.mu.Lock()
	old := b.window
	b.window, b.address = w, address
	b.mu.Unlock()
	if old != nil {
		old.close()
	}
}

// Available reports whether there is a browser to drive.
func (b *Browser) Available() bool {
	_, address := b.state()
	return address != "" || findExecutable(b.session.Config()) != ""
}

// Connect moves the tools to a browser that the user has started.
func (b *Browser) Connect(ctx context.Context, address string) error {
	guard, err := web.NewGuard(b.session.Config())
	if err != nil {
		return err
	}
	w, err := b.openWindow(ctx, address, guard)
	if err == nil {
		b.replace(w, address)
	}
	return err
}

// Close ends a browser of our own, or closes our tabs in the user's and forgets it.
func (b *Browser) Close() { b.replace(nil, "") }

// Status says in Markdown which browser is in use.
func (b *Browser) Status() string {
	w, address := b.state()
	switch program, running := findExecutable(b.session.Config()), w != nil && w.alive(); {
	case address != "" && running:
		return fmt.Sprintf("Connected to the browser at %s. The agent works in a private window, without your logins.", markdown.Code(address))
	case address != "":
		return fmt.Sprintf("The browser at %s has gone. Start it again, or use `/browser disconnect`.", markdown.Code(address))
	case running:
		return markdown.Code(program) + " is running with a fresh profile."
	case program != "":
		return markdown.Code(program) + " is not running. It starts when the agent opens a page."
	}
	return "No browser was found. Install Chromium or Chrome, set `browser.executable_path`, or use `/browser connect`."
}

// start opens a window unless one is open.
func (b *Browser) start(ctx context.Context, guard *web.Guard) error {
	w, address := b.state()
	if w != nil && w.alive() {
		return nil
	}
	w, err := b.openWindow(ctx, address, guard)
	if err == nil {
		b.replace(w, address)
	}
	return err
}

// work is what a tool does in an open window.
type work func(context.Context, *window) (object, error)

func (b *Browser) perform(ctx context.Context, call tools.Call, limit time.Duration, do work) (tools.Result, error) {
	w, _ := b.state()
	if w == nil {
		return tools.Result{}, errNoPage
	} else if !w.alive() {
		return tools.Result{}, errGone
	}
	guard, err := web.NewGuard(b.session.Config())
	if err != nil {
		return tools.Result{}, err
	}
	w.proxy.guard.Store(guard)
	admit := func(u *url.URL) error { return b.session.Admit(ctx, call, u) }
	value, err := w.perform(ctx, limit, admit, func(ctx context.Context) (object, error) { return do(ctx, w) })
	if err != nil {
		return tools.Result{}, err
	}
	return tools.Result{Value: value}, nil
}

func (b *Browser) front() *tab {
	if w, _ := b.state(); w != nil {
		return w.front()
	}
	return nil
}

// site returns the host of the page in front, or "".
func (b *Browser) site() string {
	t := b.front()
	if t == nil {
		return ""
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	u, err := url.Parse(t.url)
	if err != nil {
		return ""
	}
	return u.Host
}
