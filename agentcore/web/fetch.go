package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"hermes-acp/agentcore/tools"
	"hermes-acp/internal/version"
)

const (
	maxRedirects = 10
	maxBodyBytes = 5 << 20
	requestLimit = 30 * time.Second
)

// reply is a response that has been read.
type reply struct {
	url    *url.URL
	status int
	header http.Header
	body   []byte
	// partial is true if the body went on past maxBodyBytes.
	partial bool
}

// exchange makes one request, within the limits of time and size.
func (g *Guard) exchange(request *http.Request, limit time.Duration) (*reply, error) {
	ctx, cancel := context.WithTimeoutCause(request.Context(), limit, fmt.Errorf("%s did not finish answering within %s.", request.URL.Host, limit))
	defer cancel()
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; "+version.Name+"/"+version.Number+")")
	var body []byte
	response, err := g.RoundTrip(request.WithContext(ctx))
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxBodyBytes+1))
	}
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, err
	}
	return &reply{request.URL, response.StatusCode, response.Header, body, len(body) > maxBodyBytes}, nil
}

// fetcher gets the addresses of one call, and asks once about each host besides the first.
type fetcher struct {
	guard *Guard
	ask   func(context.Context, *url.URL) error

	mu      sync.Mutex
	answers map[string]error
}

func (s Session) newFetcher(guard *Guard, call tools.Call, approved *url.URL) *fetcher {
	ask := func(ctx context.Context, u *url.URL) error { return s.Admit(ctx, call, u) }
	return &fetcher{guard: guard, ask: ask, answers: map[string]error{approved.Host: nil}}
}

func (f *fetcher) admit(ctx context.Context, address string) (*url.URL, error) {
	u, err := f.guard.Parse(address)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, answered := f.answers[u.Host]; !answered {
		f.answers[u.Host] = f.ask(ctx, u)
	}
	return u, f.answers[u.Host]
}

// get follows redirects itself, so that each is judged and no time limit runs while the user is asked.
func (f *fetcher) get(ctx context.Context, address, accept string) (*reply, error) {
	for hop := range maxRedirects + 1 {
		u, err := f.admit(ctx, address)
		if err != nil && hop > 0 {
			return nil, fmt.Errorf("It redirects to %.200s. %w", address, err)
		} else if err != nil {
			return nil, err
		}
		request := &http.Request{Method: http.MethodGet, URL: u, Header: http.Header{"Accept": {accept}}}
		r, err := f.guard.exchange(request.WithContext(ctx), requestLimit)
		if err != nil {
			return nil, err
		}
		if r.status/100 == 2 {
			return r, nil
		}
		location := r.header.Get("Location")
		next, err := u.Parse(location)
		if r.status/100 != 3 || location == "" || err != nil {
			return nil, fmt.Errorf("%s answered %d %s.", u.Host, r.status, http.StatusText(r.status))
		}
		address = next.String()
	}
	return nil, fmt.Errorf("It redirects more than %d times.", maxRedirects)
}
