package fspath

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// realPath asks Windows for the one true name of an existing file. filepath.EvalSymlinks
// keeps junctions, substituted drives, `\\?\` and "::$DATA", each a second name for the same file.
func realPath(path string) (string, error) {
	wide, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return "", err
	}
	handle, err := windows.CreateFile(wide, 0, 0, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", err
	}
	defer windows.CloseHandle(handle)
	for name := make([]uint16, windows.MAX_PATH); ; {
		size, err := windows.GetFinalPathNameByHandle(handle, &name[0], uint32(len(name)), 0)
		if err != nil {
			return filepath.EvalSymlinks(path) // some RAM disks cannot answer
		}
		if int(size) < len(name) {
			return withoutDevicePrefix(windows.UTF16ToString(name)), nil
		}
		name = make([]uint16, size+1)
	}
}

func withoutDevicePrefix(path string) string {
	if share, ok := strings.CutPrefix(path, `\\?\UNC\`); ok {
		return `\\` + share
	}
	return strings.TrimPrefix(path, `\\?\`)
}
