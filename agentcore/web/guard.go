// Package web holds the tools that read the web, and the guard that every
// connection of theirs and of the browser passes through.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider"
)

const connectLimit = 15 * time.Second

var allowPrivate = config.Declare("security.allow_private_urls", false,
	"Whether the web and browser tools may reach this machine and private networks. Cloud metadata addresses stay refused.")

// Guard makes the connections that the settings allow.
type Guard struct {
	allowPrivate bool
	blocklist    blocklist
	proxyFor     func(*url.URL) (*url.URL, error)
	lookup       func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// NewGuard reads the settings, and the blocklist's files as they are now.
func NewGuard(cfg *config.Config) (*Guard, error) {
	list, err := loadBlocklist(cfg)
	if err != nil {
		return nil, err
	}
	proxies := provider.Proxies(cfg)
	return &Guard{allowPrivate: allowPrivate.Get(cfg), blocklist: list, proxyFor: proxies.ProxyFunc(), lookup: net.DefaultResolver.LookupNetIP}, nil
}

// Parse refuses what it can of an address without a lookup, since even that
// tells a name server something. The result's Host is what a user approves.
func (g *Guard) Parse(address string) (*url.URL, error) {
	u, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	return u, g.judge(u.Hostname(), u.Hostname())
}

// judge refuses a host, or an address of it, in words that name the host.
func (g *Guard) judge(host, address string) error {
	switch class := classifyHost(address); {
	case g.blocklist.holds(address):
		return fmt.Errorf("Refused: %s is on the user's blocklist (security.website_blocklist).", host)
	case class == forbidden:
		return fmt.Errorf("Refused: %s is a link-local or cloud metadata address.", host)
	case class == private && !g.allowPrivate:
		return fmt.Errorf("Refused: %s is a private address. The user can allow those with security.allow_private_urls.", host)
	}
	return nil
}

// Dial connects to host:port for a URL scheme. It looks the host up once and
// connects to the very addresses that it judged, also through a proxy.
func (g *Guard) Dial(ctx context.Context, scheme, hostPort string) (net.Conn, error) {
	u, err := g.Parse(scheme + "://" + hostPort)
	if err != nil {
		return nil, err
	}
	proxy, err := g.proxyFor(u)
	if err != nil {
		return nil, errors.New("The proxy that HTTP_PROXY, HTTPS_PROXY or ALL_PROXY names is not a valid address.")
	}
	ctx, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	targets, err := g.resolve(ctx, u.Hostname(), proxy != nil)
	if err != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(hostPort) // a missing port fails the dial
	for i, target := range targets {
		// An address that never answers must leave time for the others.
		deadline, _ := ctx.Deadline()
		attempt, stop := context.WithTimeout(ctx, max(2*time.Second, time.Until(deadline)/time.Duration(len(targets)-i)))
		var conn net.Conn
		conn, err = dialVia(attempt, proxy, net.JoinHostPort(target, port))
		if stop(); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// resolve returns what to connect to: at least one address, or a name for a proxy to look up.
func (g *Guard) resolve(ctx context.Context, host string, proxied bool) (targets []string, err error) {
	addresses, err := g.lookup(ctx, "ip", host)
	for _, address := range addresses {
		target := address.Unmap().String()
		if err := g.judge(host, target); err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	switch {
	case proxied && g.allowPrivate:
		return []string{host}, nil
	case len(targets) > 0:
		return targets, nil
	case proxied:
		return nil, fmt.Errorf("%s could not be looked up here, so it may be private. With security.allow_private_urls the proxy looks it up.", host)
	}
	return nil, fmt.Errorf("%s could not be looked up: %w", host, err)
}

// RoundTrip sends one request on a connection of its own. It follows no redirect.
func (g *Guard) RoundTrip(request *http.Request) (*http.Response, error) {
	transport := &http.Transport{
		DialContext: func(ctx context.Context, _, hostPort string) (net.Conn, error) {
			return g.Dial(ctx, request.URL.Scheme, hostPort)
		},
		DisableKeepAlives: true, ForceAttemptHTTP2: true, TLSHandshakeTimeout: connectLimit, MaxResponseHeaderBytes: 1 << 20,
	}
	return transport.RoundTrip(request)
}
