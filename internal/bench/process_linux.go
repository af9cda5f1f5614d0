package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// family returns a process and its descendants.
func family(pid int) []int {
	pids := []int{pid}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		for word := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(word); err == nil {
				pids = append(pids, family(child)...)
			}
		}
	}
	return pids
}

// memory returns the proportional set size of a process and its descendants, in bytes.
func memory(pid int) (size int64, known bool) {
	for _, member := range family(pid) {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", member)) // it may have ended
		_, line, _ := strings.Cut(string(text), "\nPss:")
		var kibibytes int64
		if _, err := fmt.Sscan(line, &kibibytes); err == nil {
			size += kibibytes << 10
		}
	}
	return size, size > 0
}
