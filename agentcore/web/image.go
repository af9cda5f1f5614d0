package web

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/event"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/tools"
	"hermes-acp/internal/fspath"
)

var errLargeImage = fmt.Errorf("The image is over %d MB. Scale it down first.", maxBodyBytes>>20)

type imageArgs struct {
	ImageURL string `json:"image_url"`
	Question string
}

// VisionTool returns vision_analyze. Abs makes a path of the model's absolute.
func (s Session) VisionTool(abs func(string) string) tools.Tool {
	return tools.Tool{
		ToolSpec: llm.ToolSpec{
			Name: "vision_analyze", Description: "Answer a question about an image, given by path or URL.",
			Parameters: json.RawMessage(`{"type":"object","properties":{"image_url":{"type":"string"},"question":{"type":"string"}},"required":["image_url","question"]}`),
		},
		Toolset: "vision", Kind: event.KindRead, Parallel: true,
		Describe: func(d tools.Draft) event.Card { return Card("Look at", d.String("image_url")) },
		Prepare: tools.Typed(func(_ context.Context, args imageArgs) (*tools.Action, error) {
			path := args.ImageURL
			if local, err := fspath.FromURI(path); err == nil && strings.HasPrefix(path, "file:") {
				path = local
			}
			switch {
			case path == "":
				return nil, errors.New("Give a path or an address in image_url.")
			case strings.Contains(path, "://"):
				return s.prepareRemoteImage(args)
			}
			return s.prepareLocalImage(abs(path), args.Question)
		}),
		Present: PresentAnalysis,
	}
}

// PresentAnalysis picks the answer out of a result.
func PresentAnalysis(stored string) string {
	var result struct{ Analysis string }
	_ = json.Unmarshal([]byte(stored), &result) // another shape shows nothing
	return result.Analysis
}

func (s Session) prepareRemoteImage(args imageArgs) (*tools.Action, error) {
	guard, err := NewGuard(s.Config())
	if err != nil {
		return nil, err
	}
	u, err := guard.Parse(args.ImageURL)
	if err != nil {
		return nil, err
	}
	return &tools.Action{Effect: Visit(u), Run: func(ctx context.Context, call tools.Call) (tools.Result, error) {
		r, err := s.newFetcher(guard, call, u).get(ctx, args.ImageURL, "image/png, image/jpeg, image/webp, image/gif")
		if err != nil {
			return tools.Result{}, err
		}
		return s.Analyze(ctx, r.body, args.Question)
	}}, nil
}

func (s Session) prepareLocalImage(path, question string) (*tools.Action, error) {
	approved := fspath.Resolve(path)
	run := func(ctx context.Context, _ tools.Call) (tools.Result, error) {
		if fspath.Resolve(path) != approved {
			return tools.Result{}, tools.ErrStale
		}
		image, err := readImage(approved)
		if err != nil {
			return tools.Result{}, err
		}
		return s.Analyze(ctx, image, question)
	}
	// The policy refuses a secret file by either name.
	effect := approval.Effect{Kind: approval.Read, Paths: slices.Compact([]string{approved, path})}
	return &tools.Action{Effect: effect, Locations: []event.Location{{Path: path}}, Run: run}, nil
}

func readImage(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file.", path)
	case info.Size() > maxBodyBytes:
		return nil, errLargeImage
	}
	return os.ReadFile(path)
}

// Analyze puts a question about an image to the vision model.
func (s Session) Analyze(ctx context.Context, image []byte, question string) (tools.Result, error) {
	kind := http.DetectContentType(image)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		return tools.Result{}, fmt.Errorf("That is %s, not a PNG, JPEG, GIF or WebP image.", kind)
	}
	if len(image) > maxBodyBytes {
		return tools.Result{}, errLargeImage
	}
	analysis, err := s.Consult(ctx, "vision", &llm.Message{
		Role: llm.User, Text: cmp.Or(question, "Describe this image."),
		Images: []llm.Image{{MIME: kind, Base64: base64.StdEncoding.EncodeToString(image)}},
	})
	if err != nil {
		return tools.Result{}, fmt.Errorf("The image could not be analyzed (auxiliary.vision.model chooses the model for it): %w", err)
	}
	return tools.Result{Value: map[string]any{"success": true, "analysis": analysis}}, nil
}
