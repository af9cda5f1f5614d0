package scripted

import "encoding/json"

// renderGemini writes a step for Google's streamGenerateContent. Only other agents speak that wire.
func renderGemini(step Step) (content []string, ending string) {
	var candidates []object
	add := func(part object) {
		candidates = append(candidates, object{"content": object{"role": "model", "parts": []object{part}}})
	}
	for _, text := range step.Text {
		add(object{"text": text})
	}
	for _, call := range step.Calls {
		add(object{"functionCall": object{"name": call.Name, "args": json.RawMessage(encode(call.Args))}})
	}
	for _, candidate := range candidates {
		content = append(content, event(encode(object{"candidates": []object{candidate}})))
	}
	last := object{"content": object{"role": "model", "parts": []object{{"text": ""}}}, "finishReason": "STOP"}
	usage := object{"promptTokenCount": step.Usage.Input, "candidatesTokenCount": step.Usage.Output}
	return content, event(encode(object{"candidates": []object{last}, "usageMetadata": usage}))
}
