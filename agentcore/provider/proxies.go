package provider

import (
	"golang.org/x/net/http/httpproxy"

	"hermes-acp/agentcore/config"
)

// Proxies returns the proxies that the environment and .env name.
func Proxies(cfg *config.Config) httpproxy.Config { return networkOf(cfg, settings{}).Proxies }
