package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// prepareField selects a field's text so that typing replaces it. For a list it makes the choice itself.
const prepareField = `function (text) {
	if (this.tagName === "SELECT") {
		const option = [...this.options].find(o => o.label === text || o.value === text);
		if (!option) throw "The list has no such option.";
		option.selected = true;
		for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, {bubbles: true}));
		return false;
	}
	if (!this.matches(":read-write")) throw "That element takes no text.";
	this.focus();
	if (this.select) this.select(); else this.ownerDocument.getSelection().selectAllChildren(this);
	return true;
}`

// corners returns an element's outline in the viewport, as four x, y pairs.
func (t *tab) corners(ctx context.Context, nodeID int) ([8]float64, error) {
	var box struct{ Quads [][8]float64 }
	if err := t.call(ctx, "DOM.getContentQuads", object{"backendNodeId": nodeID}, &box); err != nil {
		return [8]float64{}, err
	} else if len(box.Quads) == 0 {
		return [8]float64{}, errors.New("The element is not visible. Take a new browser_snapshot.")
	}
	return box.Quads[0], nil
}

func (t *tab) click(ctx context.Context, nodeID int) error {
	if err := t.call(ctx, "DOM.scrollIntoViewIfNeeded", object{"backendNodeId": nodeID}, nil); err != nil {
		return fmt.Errorf("%w. Take a new browser_snapshot; to choose from a list, use browser_type on the list.", err)
	}
	c, err := t.corners(ctx, nodeID)
	for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
		event := object{"type": kind, "x": (c[0] + c[4]) / 2, "y": (c[1] + c[5]) / 2}
		if kind != "mouseMoved" {
			event["button"], event["clickCount"] = "left", 1
		}
		if err == nil {
			err = t.call(ctx, "Input.dispatchMouseEvent", event, nil)
		}
	}
	return err
}

func (t *tab) fill(ctx context.Context, nodeID int, text string) error {
	var resolved struct{ Object remoteObject }
	if err := t.call(ctx, "DOM.resolveNode", object{"backendNodeId": nodeID}, &resolved); err != nil {
		return err
	}
	typeable, err := t.run(ctx, "Runtime.callFunctionOn", object{
		"objectId": resolved.Object.ObjectID, "functionDeclaration": prepareField, "arguments": []object{{"value": text}},
	})
	if err != nil || typeable.String() != "true" {
		return err
	}
	return t.call(ctx, "Input.insertText", object{"text": text}, nil)
}

// keyEvent describes a key such as "Enter", "a" or "Control+a".
func keyEvent(chord string) (object, error) {
	const shift = 8
	bits := map[string]int{"Alt": 1, "Control": 2, "Ctrl": 2, "Meta": 4, "Shift": shift}
	codes := map[string]int{
		"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46,
	}
	key, modifiers := chord, 0
	for name, rest, _ := strings.Cut(key, "+"); bits[name] != 0; name, rest, _ = strings.Cut(key, "+") {
		key, modifiers = rest, modifiers|bits[name]
	}
	key = strings.Replace(key, "Space", " ", 1)
	event := object{"type": "keyDown", "key": key, "modifiers": modifiers, "windowsVirtualKeyCode": codes[key]}
	switch r, size := utf8.DecodeRuneInString(key); {
	case key == "Enter":
		event["code"], event["text"] = key, "\r"
	case codes[key] != 0:
		event["code"] = key
	case size == 0 || size != len(key):
		return nil, fmt.Errorf("%q is not a key. Give one character, or a name such as Enter, Tab, Escape, ArrowDown or Control+a.", chord)
	default:
		if r == ' ' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			event["windowsVirtualKeyCode"] = unicode.ToUpper(r)
		}
		if modifiers&^shift == 0 {
			event["text"] = key
		}
	}
	return event, nil
}

func (t *tab) press(ctx context.Context, event object) error {
	if err := t.call(ctx, "Input.dispatchKeyEvent", event, nil); err != nil {
		return err
	}
	event["type"] = "keyUp"
	return t.call(ctx, "Input.dispatchKeyEvent", event, nil)
}

// scroll moves whatever scrolls under the middle of the window by most of a screen.
func (t *tab) scroll(ctx context.Context, sign int) (object, error) {
	top, err := t.evaluate(ctx, fmt.Sprintf(`{
		let e = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
		while (e && e !== document.body && !(e.scrollHeight > e.clientHeight && /auto|scroll/.test(getComputedStyle(e).overflowY))) e = e.parentElement;
		if (!e || e === document.body) e = document.scrollingElement;
		e.scrollBy({top: %d * 0.8 * e.clientHeight, behavior: "instant"});
		Math.round(e.scrollTop)
	}`, sign))
	return object{"scroll_top": bounded(top.Value)}, err
}

func (w *window) answerDialog(ctx context.Context, id string, answer object) (object, error) {
	t := w.front()
	var open bool
	if w.locked(func() { open = t != nil && t.dialog != nil && (id == "" || id == t.dialog.ID) }); !open {
		return nil, errors.New("No such dialog is open.")
	}
	if err := t.call(ctx, "Page.handleJavaScriptDialog", answer, nil); err != nil {
		return nil, err
	}
	return w.settled(ctx)
}
