//go:build !linux

package checkpoints

// seal is 0, so every scan reads every folder's names.
func (folder) seal() int64 { return 0 }
