package browser

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync/atomic"
	"time"

	"hermes-acp/agentcore/web"
)

// proxy is the pages' only way out: it makes their connections through the guard.
type proxy struct {
	address string
	guard   atomic.Pointer[web.Guard]
	// report is told why a connection was not made.
	report func(host string, err error)
	close  func()
}

func startProxy(guard *web.Guard, report func(string, error)) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.Background())
	p := &proxy{address: listener.Addr().String(), report: report}
	p.guard.Store(guard)
	server := &http.Server{
		Handler: p, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return life },
	}
	p.close = func() { end(); server.Close() }
	go server.Serve(listener) //nolint:errcheck // it ends with close
	return p, nil
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect {
		p.tunnel(w, r)
		return
	}
	forward := &httputil.ReverseProxy{
		Rewrite:   func(next *httputil.ProxyRequest) { next.Out.URL.RawQuery = r.URL.RawQuery },
		Transport: p.guard.Load(), FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { p.fail(r, err) },
	}
	forward.ServeHTTP(w, r)
}

// fail drops the connection, because the page would take any answer for the site's own.
func (p *proxy) fail(r *http.Request, err error) {
	if r.Context().Err() == nil {
		p.report(r.Host, err)
	}
	panic(http.ErrAbortHandler)
}

func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	site, err := p.guard.Load().Dial(r.Context(), "https", r.Host)
	if err != nil {
		p.fail(r, err)
	}
	defer site.Close()
	page, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer page.Close()
	defer context.AfterFunc(r.Context(), func() { site.Close() })()
	// Either side's error just ends the tunnel.
	_, _ = io.WriteString(page, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(site, buffered)
		site.Close()
	}()
	_, _ = io.Copy(page, site)
}
