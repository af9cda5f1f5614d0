//go:build !linux

package bench

// Only Linux lists a process's children and its share of memory.

func family(pid int) []int { return []int{pid} }

func memory(int) (size int64, known bool) { return 0, false }
