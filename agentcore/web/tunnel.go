package web

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	socks "golang.org/x/net/proxy"
)

// dialVia connects to target through the user's proxy, or directly if that is nil.
func dialVia(ctx context.Context, proxy *url.URL, target string) (net.Conn, error) {
	direct := &net.Dialer{}
	if proxy == nil {
		return direct.DialContext(ctx, "tcp", target)
	}
	if strings.HasPrefix(proxy.Scheme, "socks") {
		dialer, err := socks.FromURL(proxy, direct)
		if err != nil {
			return nil, err
		}
		return dialer.(socks.ContextDialer).DialContext(ctx, "tcp", target)
	}
	conn, err := direct.DialContext(ctx, "tcp", net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), defaultPort(proxy.Scheme))))
	if err != nil {
		return nil, fmt.Errorf("the proxy cannot be reached: %w", err)
	}
	if proxy.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: proxy.Hostname()})
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := openTunnel(conn, proxy.User, target); err != nil {
		conn.Close()
		return nil, fmt.Errorf("the proxy %s did not connect to %s: %w", proxy.Host, target, err)
	}
	return conn, nil
}

func openTunnel(conn net.Conn, user *url.Userinfo, target string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// In HTTP and TLS the client speaks first, so the buffer takes nothing past the reply.
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, 1<<16)), request) //nolint:bodyclose // its body is the tunnel
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("it answered %s", response.Status)
	}
	return err
}
