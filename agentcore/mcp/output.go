package mcp

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
)

const (
	maxResultBytes = 50_000
	maxShownBytes  = 4 << 10
	maxImages      = 4
	// maxImageBytes stays under Anthropic's 5 MB once it is base64.
	maxImageBytes = 3_500_000
)

// output collects a server's answer in the forms that a model takes.
type output struct {
	texts  []string
	images []llm.Image
}

func (o *output) add(content sdk.Content) {
	switch content := content.(type) {
	case *sdk.TextContent:
		o.texts = append(o.texts, content.Text)
	case *sdk.ImageContent:
		o.addBinary(content.MIMEType, content.Data)
	case *sdk.AudioContent:
		o.addBinary(content.MIMEType, content.Data)
	case *sdk.EmbeddedResource:
		o.addResource(content.Resource)
	default:
		o.addJSON(content)
	}
}

func (o *output) addResource(contents *sdk.ResourceContents) {
	switch {
	case contents == nil:
	case contents.Blob != nil:
		o.addBinary(contents.MIMEType, contents.Blob)
	default:
		o.texts = append(o.texts, contents.Text)
	}
}

func (o *output) addBinary(mime string, data []byte) {
	if slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mime) && len(o.images) < maxImages && len(data) <= maxImageBytes {
		o.images = append(o.images, llm.Image{MIME: mime, Base64: base64.StdEncoding.EncodeToString(data)})
		o.texts = append(o.texts, "[an image]")
		return
	}
	o.texts = append(o.texts, fmt.Sprintf("[%d bytes of %s, not shown]", len(data), mime))
}

func (o *output) addJSON(value any) {
	if encoded, err := json.Marshal(value); err == nil {
		o.texts = append(o.texts, string(encoded))
	}
}

func (o *output) result(failed bool) tools.Result {
	key := "result"
	if failed {
		key = "error"
	}
	return tools.Result{Value: map[string]string{key: clip(strings.Join(o.texts, "\n"), maxResultBytes)}, Images: o.images, Failed: failed}
}

func present(stored string) string {
	var result struct{ Result, Error string }
	_ = json.Unmarshal([]byte(stored), &result) // Upstream stores other shapes, which show nothing.
	return clip(result.Result+result.Error, maxShownBytes)
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s\n[cut: %d more bytes]", strings.ToValidUTF8(text[:limit], ""), len(text)-limit)
}
