package checkpoints

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"hermes-acp/internal/durable"
)

// folder is an open folder, whose entries are reached by their whole paths.
type folder struct {
	*os.File
	path string
}

// noFolder reaches entries whose names are absolute paths.
func noFolder() folder { return folder{} }

func openFolder(path string) (folder, error) {
	file, err := os.Open(path)
	return folder{file, path}, err
}

func (f folder) stat(name string) (stamp, error) {
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	path := childPath(f.path, name)
	wide, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return stamp{}, err
	}
	handle, err := windows.CreateFile(wide, windows.FILE_READ_ATTRIBUTES, share, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return stamp{}, err
	}
	file := os.NewFile(uintptr(handle), path)
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return stamp{}, err
	}
	s := stamp{kind: Unknown, size: info.Size(), mtime: info.ModTime().UnixNano()}
	s.ctime = cmp.Or(changeTime(handle), s.mtime)
	switch mode := info.Mode(); {
	case mode.IsRegular():
		s.kind, s.mode = File, mode&durable.ModeBits
	case mode.IsDir():
		s.kind, s.mode = Dir, mode&durable.ModeBits
	case mode&fs.ModeSymlink != 0:
		s.kind = Link
	}
	return s, nil
}

// changeTime moves also when a program puts the mtime back. It is 0 on FAT, which keeps none.
func changeTime(handle windows.Handle) int64 {
	var basic struct { // FILE_BASIC_INFO
		_       [3]int64
		changed windows.Filetime
		_       [2]uint32
	}
	err := windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err != nil || basic.changed == (windows.Filetime{}) {
		return 0
	}
	return basic.changed.Nanoseconds()
}

// read returns a file's first size bytes, in buffer if they fit.
func (f folder) read(name string, size int64, buffer []byte) ([]byte, error) {
	file, err := os.Open(childPath(f.path, name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := slices.Grow(buffer[:0], int(size))[:size]
	_, err = io.ReadFull(file, data)
	return data, err
}

// bigBuffer leaves it to read to make room for large files.
func bigBuffer(int64) (buffer []byte, free func()) { return nil, func() {} }
