package provider

import (
	"errors"
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/provider/wire"
)

var (
	fallbackProviders = config.Declare[routes]("fallback_providers", nil, "Models that take over when one fails: a list, each with provider and model.")
	fallbackModel     = config.Declare[routes]("fallback_model", nil, "An older form of fallback_providers.")
)

// routes is a list of routes, or a single one.
type routes []Route

func (r *routes) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		*r = make(routes, 1)
		return node.Decode(&(*r)[0])
	}
	return node.Decode((*[]Route)(r))
}

// Fallbacks returns the models that may take over from main, in order, and what
// is wrong with the entries that cannot.
func Fallbacks(cfg *config.Config, main *Model) (models []*Model, faults error) {
	for i, route := range slices.Concat(fallbackProviders.Get(cfg), fallbackModel.Get(cfg)) {
		section := fmt.Sprintf("fallback_providers.%d", i)
		if first(route.Provider) == "" || first(route.Model) == "" {
			faults = errors.Join(faults, fmt.Errorf("%s needs both a provider and a model.", section))
			continue
		}
		m, err := route.Resolve(cfg, section, main)
		same := func(other *Model) bool {
			return other.BaseURL == m.BaseURL && other.Name == m.Name && other.endpoint.Key == m.endpoint.Key
		}
		if err != nil {
			faults = errors.Join(faults, err)
		} else if !same(main) && !slices.ContainsFunc(models, same) {
			models = append(models, m)
		}
	}
	return models, faults
}

// Outage returns the cause of a failure that another provider may not have. A
// request that is too long, or has an image that was refused, is to be changed instead.
func Outage(err error) (cause string, ok bool) {
	if failure, ok := errors.AsType[*wire.Error](err); ok {
		return failure.Cause, !slices.Contains([]wire.Kind{wire.ContextTooLong, wire.NoImages, wire.BadImage}, failure.Kind)
	}
	if failure, ok := errors.AsType[loginError](err); ok {
		return failure.Error(), true
	}
	return "", false
}
