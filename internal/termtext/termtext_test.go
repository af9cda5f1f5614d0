package termtext

import "testing"

func TestControlsBecomeVisible(t *testing.T) {
	got := Safe("a\x1b[2J\r\n\tb\rc\u009b\u202e")
	if want := "a␛[2J\n\tb␍c\ufffd\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
