package sandbox

import (
	"encoding/binary"
	"runtime"
)

// architecture holds numbers from the kernel's audit.h and unistd.h.
type architecture struct {
	audit, socket, socketpair uint32
	// addKey is followed by request_key and keyctl.
	addKey uint32
}

var architectures = map[string]architecture{
	"amd64": {audit: 0xc000003e, socket: 41, socketpair: 53, addKey: 248},
	"arm64": {audit: 0xc00000b7, socket: 198, socketpair: 199, addKey: 217},
}

// instruction is the kernel's struct sock_filter.
type instruction struct {
	code                    uint16
	skipIfTrue, skipIfFalse uint8
	value                   uint32
}

// seccompFilter closes the doors that mounts and namespaces leave open. A Unix
// socket can be reached through a read-only mount, and a vsock from any network
// namespace, so only IP and netlink sockets and connected pairs can be made.
// io_uring could make the others, and the kernel's keyrings hold credentials.
func seccompFilter() []byte {
	const (
		load, and, ifEqual, ifAtLeast, finish = 0x20, 0x54, 0x15, 0x35, 0x06
		// Offsets in struct seccomp_data.
		number, arch, firstArgument, secondArgument = 0, 4, 16, 24

		x32, ioUringSetup           = 0x40000000, 425
		inet, inet6, netlink        = 2, 10, 16
		typeMask, stream, seqpacket = 0xf, 1, 5
	)
	allow, refuse := instruction{code: finish, value: 0x7fff0000}, instruction{code: finish, value: 0x00050001} // EPERM
	a := architectures[runtime.GOARCH]
	filter, _ := binary.Append(nil, binary.LittleEndian, []instruction{ // fixed sizes cannot fail
		{load, 0, 0, arch}, {ifEqual, 1, 0, a.audit}, refuse,
		{load, 0, 0, number}, {ifAtLeast, 0, 1, x32}, refuse,
		{ifEqual, 0, 1, ioUringSetup}, refuse,
		{ifAtLeast, 0, 2, a.addKey}, {ifAtLeast, 1, 0, a.addKey + 3}, refuse,

		{ifEqual, 0, 6, a.socket}, {load, 0, 0, firstArgument},
		{ifEqual, 3, 0, inet}, {ifEqual, 2, 0, inet6}, {ifEqual, 1, 0, netlink}, refuse, allow,

		// One end of a datagram pair could still send to any path.
		{ifEqual, 0, 5, a.socketpair}, {load, 0, 0, secondArgument}, {and, 0, 0, typeMask},
		{ifEqual, 2, 0, stream}, {ifEqual, 1, 0, seqpacket}, refuse, allow,
	})
	return filter
}
