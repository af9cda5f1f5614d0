package web

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/idna"
)

// reach is how far an address is from the open internet. A greater one is more guarded.
type reach int

const (
	public reach = iota
	private
	// forbidden addresses hand out a cloud machine's credentials.
	forbidden
)

type addressRanges struct{ forbidden, reserved, nat64, sixToFour, globalIPv6 []netip.Prefix }

// ranges adds to what netip knows, from IANA's special-purpose registries.
var ranges = sync.OnceValue(func() addressRanges {
	parse := func(list string) (prefixes []netip.Prefix) {
		for prefix := range strings.FieldsSeq(list) {
			prefixes = append(prefixes, netip.MustParsePrefix(prefix))
		}
		return prefixes
	}
	return addressRanges{
		forbidden: parse("169.254.0.0/16 fe80::/10 100.100.100.200/32 168.63.129.16/32 fd00:ec2::254/128 fd20:ce::254/128"),
		reserved: parse("0.0.0.0/8 100.64.0.0/10 192.0.0.0/24 192.0.2.0/24 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 " +
			"240.0.0.0/4 2001::/23 2001:db8::/32 3fff::/20"),
		nat64: parse("64:ff9b::/96"), sixToFour: parse("2002::/16"), globalIPv6: parse("2000::/3"),
	}
})

func classify(ip netip.Addr) reach {
	ip = ip.Unmap().WithZone("")
	in := func(prefixes []netip.Prefix) bool {
		return slices.ContainsFunc(prefixes, func(p netip.Prefix) bool { return p.Contains(ip) })
	}
	switch r, bytes := ranges(), ip.As16(); {
	case in(r.nat64):
		return classify(netip.AddrFrom4([4]byte(bytes[12:])))
	case in(r.sixToFour):
		return classify(netip.AddrFrom4([4]byte(bytes[2:6])))
	case in(r.forbidden):
		return forbidden
	case !ip.IsGlobalUnicast(), ip.IsPrivate(), in(r.reserved), ip.Is6() && !in(r.globalIPv6):
		return private
	}
	return public
}

// classifyHost judges a canonical host as far as it can without a lookup.
func classifyHost(host string) reach {
	if ip, err := netip.ParseAddr(host); err == nil {
		return classify(ip)
	}
	switch {
	case host == "metadata.google.internal", host == "metadata.goog":
		return forbidden
	case within(host, "localhost"):
		return private
	}
	return public
}

func within(host, domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }

// canonicalHost gives each host one spelling, so that no other escapes a rule.
func canonicalHost(host string) (string, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().String(), nil
	}
	name, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	name = strings.TrimRight(name, ".")
	last := name[strings.LastIndex(name, ".")+1:]
	// Resolvers disagree about which addresses "127.1" and "0x7f000001" are.
	numeric := strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x")
	if err != nil || numeric || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_") != "" {
		return "", fmt.Errorf("%q is not a host name or a plainly written address.", host)
	}
	return name, nil
}

// parseURL accepts a web address, and returns it with a canonical Host that has no default port.
func parseURL(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https":
		return nil, fmt.Errorf("Refused: %.200q is not an http:// or https:// address.", address)
	case u.User != nil:
		return nil, errors.New("Refused: the address holds a user name or password. Leave that out.")
	}
	host, err := canonicalHost(u.Hostname())
	if err != nil {
		return nil, err
	}
	if port := u.Port(); port != "" && port != defaultPort(u.Scheme) {
		u.Host = net.JoinHostPort(host, port)
	} else {
		u.Host = strings.TrimSuffix(net.JoinHostPort(host, ""), ":")
	}
	return u, nil
}

func defaultPort(scheme string) string {
	if scheme == "https" {
		return "443"
	}
	return "80"
}
