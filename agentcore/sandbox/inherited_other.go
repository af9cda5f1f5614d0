//go:build !linux

package sandbox

import "errors"

func keepInherited() error { return errors.ErrUnsupported }
