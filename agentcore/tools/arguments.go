package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Typed adapts a function on decoded arguments to Tool.Prepare.
func Typed[Args any](prepare func(context.Context, Args) (*Action, error)) func(context.Context, json.RawMessage) (*Action, error) {
	return func(ctx context.Context, arguments json.RawMessage) (*Action, error) {
		var args Args
		err := json.Unmarshal(arguments, &args)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("The argument %q cannot be a JSON %s. Call the tool again with %s there.", strings.ToLower(wrong.Field), wrong.Value, jsonType(wrong.Type))
		}
		if err != nil {
			return nil, err
		}
		return prepare(ctx, args)
	}
}

func jsonType(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Slice:
		return "an array"
	}
	return "an object"
}
