package event

// Question is something that the model asks of the user in words.
type Question struct {
	// CallID names the tool call that asks.
	CallID string
	Text   string
	// Choices are suggested answers. The user may give another.
	Choices []string
}
