package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
)

// socket is the wire to a browser that listens on a port.
type socket struct{ conn *websocket.Conn }

func (s socket) read() ([]byte, error) {
	_, data, err := s.conn.Read(context.Background())
	return data, err
}

func (s socket) write(data []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, data)
}

func (s socket) Close() error { return s.conn.CloseNow() }

// attach connects to a DevTools address on this machine: a ws: one, or an http: one that names it.
// A browser elsewhere could not reach the guard's proxy.
func attach(ctx context.Context, address string) (wire, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() != "localhost" && u.Hostname() != "127.0.0.1" && u.Hostname() != "::1" {
		return nil, fmt.Errorf("%q is not an address on this machine, such as %s", address, DefaultAddress)
	}
	client := &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	if u.Scheme != "ws" {
		if u.Path, err = socketPath(ctx, client, u); err != nil {
			return nil, fmt.Errorf("no browser answers at %s; start one with --remote-debugging-port and --user-data-dir (%w)", u.Host, err)
		}
	}
	conn, _, err := websocket.Dial(ctx, u.String(), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the library owns it
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxMessageBytes)
	return socket{conn}, nil
}

func socketPath(ctx context.Context, client *http.Client, base *url.URL) (string, error) {
	request := &http.Request{URL: base.ResolveReference(&url.URL{Path: "/json/version"})}
	response, err := client.Do(request.WithContext(ctx))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if err := json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&version); err != nil {
		return "", err
	}
	u, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil {
		return "", err
	}
	return u.Path, nil
}
