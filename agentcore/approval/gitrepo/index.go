package gitrepo

import (
	"bytes"
	"encoding/binary"
	"errors"
)

var errIndex = errors.New("the repository's index has a form that is not checked")

// The layout of an index, from gitformat-index(5).
const (
	headerBytes  = 12
	statBytes    = 40
	modeOffset   = 24
	typeMask     = 0o170000
	typeGitlink  = 0o160000
	flagExtended = 0x4000
	nameMask     = 0xfff
)

// walkIndex visits the entries of an index of version 2, 3 or 4.
func walkIndex(data []byte, hashBytes int, visit func(path []byte, submodule bool) error) error {
	if len(data) < headerBytes || string(data[:4]) != "DIRC" {
		return errIndex
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 {
		return errIndex
	}
	r := indexReader{data: data[headerBytes:], hashBytes: hashBytes, compressed: version == 4}
	for range count {
		mode, ok := r.next()
		if !ok {
			return errIndex
		}
		if err := visit(r.path, mode&typeMask == typeGitlink); err != nil {
			return err
		}
	}
	if r.isSplit() {
		return errIndex
	}
	return nil
}

type indexReader struct {
	data       []byte
	path       []byte
	hashBytes  int
	compressed bool
}

func (r *indexReader) next() (mode uint32, ok bool) {
	at := statBytes + r.hashBytes + 2
	if len(r.data) < at+4 {
		return 0, false
	}
	mode, flags := binary.BigEndian.Uint32(r.data[modeOffset:]), binary.BigEndian.Uint16(r.data[at-2:])
	if flags&flagExtended != 0 {
		at += 2
	}
	kept := 0
	if r.compressed { // the count of bytes to drop from the previous path
		drop := int(r.data[at])
		if at++; drop >= 0x80 {
			drop = (drop-0x80+1)<<7 | int(r.data[at])
			at++
		}
		kept = len(r.path) - drop
	}
	length := bytes.IndexByte(r.data[at:], 0)
	end := at + length + 1
	if !r.compressed {
		end = (end + 7) &^ 7
	}
	if kept < 0 || length < 0 || kept+length != int(flags&nameMask) || end > len(r.data) {
		return 0, false
	}
	r.path, r.data = append(r.path[:kept], r.data[at:at+length]...), r.data[end:]
	return mode, true
}

// isSplit reports whether an extension says that more entries lie in another file.
func (r *indexReader) isSplit() bool {
	for rest := r.data; len(rest) >= 8+r.hashBytes; {
		size := uint64(binary.BigEndian.Uint32(rest[4:]))
		if string(rest[:4]) == "link" || size > uint64(len(rest)-8) {
			return true
		}
		rest = rest[8+size:]
	}
	return false
}
