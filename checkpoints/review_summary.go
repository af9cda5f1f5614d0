package checkpoints

type summaryCache struct{}
