package scripted

import (
	"fmt"
	"net"
	"net/http"
	"time"
)

// endpoint is an HTTP server on a free loopback port.
type endpoint struct {
	server  *http.Server
	address string
}

func (e *endpoint) listen(handler http.HandlerFunc) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("start the scripted model: %w", err)
	}
	e.address = listener.Addr().String()
	e.server = &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = e.server.Serve(listener) }() // ends with Close
	return nil
}

// Origin is the server's URL without a path.
func (e *endpoint) Origin() string { return "http://" + e.address }

// URL is the base URL to configure, ending in /v1.
func (e *endpoint) URL() string { return e.Origin() + "/v1" }

// Close stops the server and ends every open answer.
func (e *endpoint) Close() { _ = e.server.Close() }
