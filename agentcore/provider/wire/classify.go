package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// maxRetryAfter caps the wait that a provider can ask for.
const maxRetryAfter = 600 * time.Second

// StreamError classifies an error that arrived inside a stream.
func (e *Endpoint) StreamError(data []byte) *Error {
	c := parseComplaint(data)
	failure := e.Fail(c.kind(c.status), "reported an error: "+c.message)
	failure.RetryAfter = c.retryAfter
	return failure
}

func (e *Endpoint) statusError(response *http.Response, body []byte) *Error {
	if target, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		return e.Fail(WrongAddress, fmt.Sprintf("redirected to %s://%s%s, where nothing was sent", target.Scheme, target.Host, target.Path))
	}
	c := parseComplaint(body)
	message := cmp.Or(c.message, http.StatusText(response.StatusCode))
	failure := e.Fail(c.kind(response.StatusCode), fmt.Sprintf("answered %d: %s", response.StatusCode, message))
	failure.RetryAfter = cmp.Or(retryAfter(response.Header, time.Now()), c.retryAfter)
	return failure
}

// retryAfter reads OpenAI's header in milliseconds, or the standard one in
// seconds or as a date.
func retryAfter(header http.Header, now time.Time) *time.Duration {
	var seconds float64
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	} else if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		seconds = max(0, date.Sub(now).Seconds())
	} else if seconds, err = strconv.ParseFloat(header.Get("Retry-After"), 64); err != nil {
		return nil
	}
	return cappedWait(seconds)
}

func cappedWait(seconds float64) *time.Duration {
	if seconds < 0 || math.IsNaN(seconds) {
		return nil
	}
	return new(time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second)))
}

// complaint is what a provider said about a failure.
type complaint struct {
	message string
	// labels holds its codes and types, such as "insufficient_quota".
	labels     string
	status     int
	retryAfter *time.Duration
}

var pageTitle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<title[^>]*>(.*?)</title>`) })

func parseComplaint(body []byte) complaint {
	var c complaint
	var value any
	if json.Unmarshal(body, &value) == nil {
		c.collect(value)
	} else if title := pageTitle().FindSubmatch(body); title != nil {
		c.message = html.UnescapeString(string(title[1]))
	}
	c.message = cmp.Or(c.message, strings.TrimSpace(string(body)))
	return c
}

// collect walks the shapes in use: OpenAI's {"error":{"message"}}, Ollama's
// {"error":"…"}, Gemini's list, FastAPI's "detail", and OpenRouter's
// "metadata.raw", which quotes the provider behind it.
func (c *complaint) collect(value any) {
	switch value := value.(type) {
	case string:
		if c.message != "" {
			c.message += ": "
		}
		c.message += value
	case []any:
		if len(value) > 0 {
			c.collect(value[0])
		}
	case map[string]any:
		for _, key := range []string{"code", "type", "status"} {
			label := fmt.Sprint(value[key])
			c.labels += " " + label
			if status, err := strconv.Atoi(label); err == nil && status >= 400 && status < 600 {
				c.status = status
			}
		}
		if seconds, err := strconv.ParseFloat(fmt.Sprint(value["retry_after"]), 64); err == nil {
			c.retryAfter = cappedWait(seconds)
		}
		for _, key := range []string{"error", "message", "detail", "metadata", "raw"} {
			c.collect(value[key])
		}
	}
}

// kind trusts the status first. It is 0 for an error in a stream that names none.
func (c complaint) kind(status int) Kind {
	text := strings.ToLower(c.message + c.labels)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	switch {
	case status == http.StatusPaymentRequired, says("insufficient_quota", "insufficient balance", "insufficient credits", "credit balance", "billing_error", "usage_limit_reached"):
		return NoCredit
	case status == http.StatusTooManyRequests, status == 0 && says("rate_limit"): // before the next: a token rate limit also speaks of length
		return RateLimited
	case status == http.StatusRequestEntityTooLarge,
		says("context length", "context_length", "context size", "context window", "maximum context", "maximum prompt length",
			"maximum model length", "prompt is too long", "input is too long", "model token limit", "input token count", "range of input length"):
		return ContextTooLong
	case says("image input", "support image", "support vision", "support multimodal", "not a multimodal", "variant `image_url`", "image_url is only"):
		return NoImages
	case status < 500 && says("image.source", "process image", "invalid_image", "invalid image", "unsupported image", "image_too_", "image_parse_error"):
		return BadImage
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status < 500 && says("api key", "api_key", "authentication_error"):
		return BadKey
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, says("model_not_found", "not_found_error", "not a valid model", "unexpected endpoint"):
		return WrongAddress
	case status >= 500, status == http.StatusRequestTimeout, status == http.StatusConflict:
		return Unavailable
	case status != 0, says("invalid", "bad_request", "badrequest", "bad request", "content_filter", "_policy", "permission"):
		return Rejected
	}
	return Unavailable
}
