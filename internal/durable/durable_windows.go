package durable

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// ModeBits are the parts of a file's mode that chmod sets. Windows keeps only whether
// a file is read-only, so one written as 0644 reads back as 0666, and must compare equal.
const ModeBits fs.FileMode = 0o600

// busyPatience is how long a rename waits for readers, such as a virus scanner, to close the file.
const busyPatience = 2 * time.Second

// SyncDir makes the creation, renaming and removal of dir's entries durable. It never fails,
// since only some file systems can flush a folder, and only for a user who may add to it.
func SyncDir(dir string) error {
	if folder, err := os.OpenFile(dir, os.O_WRONLY|windows.O_FILE_FLAG_BACKUP_SEMANTICS, 0); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

// keepOwner gives file the access rules of the one it replaces, in place of its folder's.
func keepOwner(file *os.File, replaces string) {
	old, err := windows.GetNamedSecurityInfo(replaces, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return
	}
	rules, _, err := old.DACL()
	if err != nil {
		return
	}
	var inheritance windows.SECURITY_INFORMATION = windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control, _, _ := old.Control(); control&windows.SE_DACL_PROTECTED != 0 {
		inheritance = windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	_ = windows.SetNamedSecurityInfo(file.Name(), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION|inheritance, nil, nil, rules, nil)
}

// rename replaces a file also if it is read-only or briefly open, as other systems do.
func rename(from, to string) (err error) {
	if info, statErr := os.Lstat(to); statErr == nil && info.Mode().IsRegular() && info.Mode()&0o200 == 0 && os.Chmod(to, 0o666) == nil {
		defer func() {
			if err != nil {
				_ = os.Chmod(to, info.Mode())
			}
		}()
	}
	for deadline := time.Now().Add(busyPatience); ; time.Sleep(10 * time.Millisecond) {
		err = os.Rename(from, to)
		busy := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !busy || time.Now().After(deadline) {
			return err
		}
	}
}
