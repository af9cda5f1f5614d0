//go:build !linux

package durable

import "os"

func createUnnamed(string, string, func(*os.File) error) (done bool, err error) { return false, nil }
