package logfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"hermes-acp/agentcore/config"
)

func TestWritersShareARotatedLogWithoutSecrets(t *testing.T) {
	home := config.Home{Dir: t.TempDir()}
	err := errors.Join(config.Set(home, "logging.max_size_mb", "0.002"), config.Set(home, "logging.backup_count", "20"), config.Set(home, "A_TOKEN", "plainwords"))
	if err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			log := New(home)
			for range 25 {
				log.Warn("record", "cause", "plainwords, Authorization: Bearer otherwords")
				log.Debug("record")
			}
		})
	}
	writers.Wait()
	files, _ := filepath.Glob(Path(home) + "*")
	var all string
	for _, file := range files {
		data, _ := os.ReadFile(file)
		all += string(data)
	}
	if strings.Count(all, "msg=record") != 100 || len(files) < 5 || strings.Contains(all, "words") {
		t.Errorf("%d files hold:\n%s", len(files), all)
	}
}
