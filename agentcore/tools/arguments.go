package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// Typed adapts a function on decoded arguments to Tool.Prepare.
func Typed[Args any](prepare func(context.Context, Args) (*Action, error)) func(context.Context, json.RawMessage) (*Action, error) {
	return func(ctx context.Context, arguments json.RawMessage) (*Action, error) {
		var args Args
		err := json.Unmarshal(arguments, &args)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("The argument %q cannot be a JSON %s. Call the tool again with the type that its schema gives.", wrong.Field, wrong.Value)
		}
		if err != nil {
			return nil, err
		}
		return prepare(ctx, args)
	}
}
