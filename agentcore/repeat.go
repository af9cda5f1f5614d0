package agentcore

import "fmt"

const (
	repeatsBeforeWarning = 3
	repeatsBeforeStop    = 5
)

// repeatGuard notices a model that makes the same failing call over and over.
type repeatGuard struct {
	failures map[[2]string]int
	stuck    bool
}

// observe counts a finished call, and returns a warning for the model or "".
func (g *repeatGuard) observe(c *call) string {
	if !c.failed {
		// Something changed, so a call that failed before may now work.
		if !c.readsOnly() {
			g.failures = nil
		}
		return ""
	}
	if g.failures == nil {
		g.failures = map[[2]string]int{}
	}
	key := [2]string{c.request.Name, c.request.Arguments}
	g.failures[key]++
	g.stuck = g.stuck || g.failures[key] >= repeatsBeforeStop
	if g.failures[key] < repeatsBeforeWarning {
		return ""
	}
	return fmt.Sprintf("This exact call has now failed %d times. Do not repeat it: change your approach, or tell the user what blocks you.", g.failures[key])
}
