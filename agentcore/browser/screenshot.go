package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
)

const drawLabels = `{
	const layer = document.documentElement.appendChild(document.createElement("hermes-labels"));
	for (const [ref, [x, y]] of Object.entries(%s)) {
		const label = layer.appendChild(document.createElement("span"));
		label.textContent = ref;
		label.style.cssText = "position:fixed;z-index:2147483647;padding:0 2px;font:bold 12px/14px monospace;color:#fff;background:#c00;" +
			"left:" + x + "px;top:" + (y >= 0 ? Math.max(y - 12, 0) : y - 14) + "px";
	}
}`

// screenshot returns the viewport as a PNG, with each control's ref beside it if annotate is set.
func (t *tab) screenshot(ctx context.Context, annotate bool) ([]byte, error) {
	if annotate {
		defer t.conn.send(t.session, "Runtime.evaluate", object{"expression": `document.querySelector("hermes-labels")?.remove()`})
		if err := t.label(ctx); err != nil {
			return nil, err
		}
	}
	var shot struct{ Data []byte }
	t.conn.send(t.session, "Page.bringToFront", nil)
	err := t.call(ctx, "Page.captureScreenshot", object{"format": "png"}, &shot)
	return shot.Data, err
}

func (t *tab) label(ctx context.Context) error {
	if _, err := t.snapshot(ctx, false); err != nil {
		return err
	}
	var refs map[int]element
	t.locked(func() { refs = maps.Clone(t.refs) })
	places := map[string][]float64{}
	for nodeID, e := range refs {
		if corners, err := t.corners(ctx, nodeID); err == nil && corners[5] > 0 {
			places[e.ref] = corners[:2]
		}
	}
	encoded, _ := json.Marshal(places) // finite numbers
	_, err := t.evaluate(ctx, fmt.Sprintf(drawLabels, encoded))
	return err
}
