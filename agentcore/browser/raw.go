package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

type rawArgs struct {
	Method   string
	Params   json.RawMessage
	TargetID string `json:"target_id"`
	FrameID  string `json:"frame_id"`
	Timeout  float64
}

// checkMethod keeps browser_cdp to the page. The rest of the protocol could
// lift the guard, reach the user's own tabs, or read and write files.
func checkMethod(method string) error {
	domains := "Accessibility Animation Audits CSS CacheStorage DOM DOMDebugger DOMSnapshot DOMStorage Debugger Emulation " +
		"IndexedDB Input Log Network Overlay Page Performance Profiler Runtime"
	barred := "Page.navigate Page.setDownloadBehavior Page.setInterceptFileChooserDialog Page.setPrerenderingAllowed Page.disable " +
		"DOM.setFileInputFiles Input.dispatchDragEvent Network.loadNetworkResource Network.setRequestInterception Network.continueInterceptedRequest"
	domain, _, _ := strings.Cut(method, ".")
	if method == "Target.getTargets" || method == "Browser.getVersion" ||
		slices.Contains(strings.Fields(domains), domain) && !slices.Contains(strings.Fields(barred), method) {
		return nil
	}
	return fmt.Errorf("Refused: %q is not among the methods that stay within the page. To open an address, use browser_navigate.", method)
}

func (t *tab) raw(ctx context.Context, args rawArgs) (object, error) {
	if args.Method == "Target.getTargets" {
		targets, err := t.targets(ctx)
		encoded, _ := json.Marshal(object{"targetInfos": targets}) // strings
		return object{"result": bounded(encoded)}, err
	}
	session, err := t.sessionOf(ctx, cmp.Or(args.FrameID, args.TargetID, t.id))
	if err != nil {
		return nil, err
	}
	var result json.RawMessage
	err = t.conn.call(ctx, session, args.Method, args.Params, &result)
	return object{"result": bounded(result)}, err
}

func (w *window) targets(ctx context.Context) ([]targetInfo, error) {
	var all struct{ TargetInfos []targetInfo }
	err := w.conn.call(ctx, "", "Target.getTargets", nil, &all)
	return slices.DeleteFunc(all.TargetInfos, func(info targetInfo) bool { return info.BrowserContextID != w.id }), err
}

// sessionOf reaches one of the window's tabs, workers or frames from another site.
func (w *window) sessionOf(ctx context.Context, id string) (string, error) {
	var attached struct{ SessionID string }
	w.locked(func() {
		if i := slices.IndexFunc(w.tabs, func(t *tab) bool { return t.id == id }); i >= 0 {
			attached.SessionID = w.tabs[i].session
		}
	})
	if attached.SessionID != "" {
		return attached.SessionID, nil
	}
	targets, err := w.targets(ctx)
	if err != nil {
		return "", err
	}
	inner := []string{"iframe", "worker", "shared_worker", "service_worker"}
	if !slices.ContainsFunc(targets, func(info targetInfo) bool { return info.TargetID == id && slices.Contains(inner, info.Type) }) {
		return "", fmt.Errorf("There is no target %q. Target.getTargets lists them.", id)
	}
	err = w.conn.call(ctx, "", "Target.attachToTarget", object{"targetId": id, "flatten": true}, &attached)
	return attached.SessionID, err
}
