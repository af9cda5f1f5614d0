package redact

import (
	"strings"
	"unicode"
)

// tokenPrefixes are those that vendors put before their keys.
var tokenPrefixes = [...]string{
	"sk-", "sk_", "rk_live_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxb-", "xoxa-", "xoxp-", "xoxr-", "xoxs-", "xapp-",
	"AIza", "AKIA", "ASIA", "hf_", "npm_", "pypi-", "gsk_", "xai-", "tvly-", "pplx-", "fal_", "fc-", "fw_", "r8_", "exa_", "nvapi-", "dop_v1_", "doo_v1_",
	"bb_live_", "gAAAA", "syt_", "ntn_",
}

// secretAt looks at text that starts with a word of this length, and returns
// where a secret starts, how long it is and how to hide it.
func secretAt(text string, length int) (skip, secret int, mask func(string) string) {
	word, rest := text[:length], text[length:]
	switch {
	case word == "-----BEGIN":
		skip, secret = privateKey(rest)
		return length + skip, secret, func(string) string { return " [redacted] " }
	case strings.HasPrefix(rest, "://"):
		skip, secret = urlPassword(rest)
		return length + skip, secret, hide
	case length >= 12 && strings.HasPrefix(word, "eyJ") && strings.HasPrefix(rest, "."):
		return 0, run(text, func(c byte) bool { return isWordByte(c) || c == '.' }), Mask
	case isVendorToken(word):
		return 0, length, Mask
	case rest != "" && strings.IndexByte(`=:"'\`, rest[0]) >= 0 && IsSecretName(word):
		skip, secret = assignedValue(word, rest)
	}
	return length + skip, secret, Mask
}

// isVendorToken tells a key from a name such as npm_config_registry by its digits or capitals.
func isVendorToken(word string) bool {
	if len(word) < 13 {
		return false
	}
	for _, prefix := range &tokenPrefixes {
		if word[0] == prefix[0] && strings.HasPrefix(word, prefix) && len(word) >= len(prefix)+10 {
			body := word[len(prefix):]
			return digits(body) >= 2 || strings.ContainsFunc(body, unicode.IsUpper) && !strings.Contains(body, "_") || len(body) >= 32 && digits(body) > 0
		}
	}
	return false
}

func digits(text string) (count int) {
	for i := range len(text) {
		if isDigit(text[i]) {
			count++
		}
	}
	return count
}

// isValueByte excludes all that could end a JSON string, or follow one.
func isValueByte(c byte) bool { return c > ' ' && strings.IndexByte("\"'`\\,;:&(){}[]<>", c) < 0 }

func cutQuote(text string) (rest string, quoted bool) {
	if rest = strings.TrimLeft(text, `\`); rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		return rest[1:], true
	}
	return text, false
}

// assignedValue finds the value in what follows a secret's name: =value, ": "value" or : Bearer value.
func assignedValue(name, text string) (skip, length int) {
	rest, field := cutQuote(text)
	if rest == "" || rest[0] != '=' && rest[0] != ':' {
		return 0, 0
	}
	variable := rest[0] == '=' && name == strings.ToUpper(name)
	if rest = rest[1:]; !variable {
		rest = strings.TrimLeft(rest, " ")
	}
	rest, quoted := cutQuote(rest)
	scheme := false
	for _, word := range [...]string{"Bearer ", "Basic ", "Token "} {
		if len(rest) > len(word) && strings.EqualFold(rest[:len(word)], word) && strings.HasSuffix(strings.ToLower(name), "authorization") {
			rest, scheme = rest[len(word):], true
		}
	}
	value := rest[:run(rest[:min(len(rest), maxValue)], isValueByte)]
	after := rest[len(value):]
	switch {
	case len(value) < 6, value[0] == '$', strings.HasPrefix(after, "("), strings.HasPrefix(after, "["), strings.Contains(value, "..."):
		return 0, 0 // a reference, code, or masked already
	case scheme, variable && !strings.Contains(value, ".env"), field && quoted, !field && len(value) >= 12 && digits(value) >= 3:
		return len(text) - len(rest), len(value)
	}
	return 0, 0
}

// maxValue bounds each look ahead, so that the cost stays linear.
const maxValue = 8 << 10

func urlPassword(text string) (skip, length int) {
	rest := text[len("://"):]
	authority := rest[:run(rest, func(c byte) bool { return c > ' ' && strings.IndexByte("/\"'\\", c) < 0 })]
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at < colon || strings.IndexByte("${%<", authority[colon+1]) >= 0 {
		return 0, 0
	}
	return len("://") + colon + 1, at - colon - 1
}

// privateKey finds the body of a PEM block, even one that was cut short.
func privateKey(text string) (skip, length int) {
	const header = "PRIVATE KEY-----"
	start := strings.Index(text[:min(len(text), 40)], header)
	if start < 0 {
		return 0, 0
	}
	skip = start + len(header)
	end := skip
	for end < len(text) && !strings.HasPrefix(text[end:], "-----") {
		if c := text[end]; c == '\\' && end+1 < len(text) && strings.IndexByte("nrt/", text[end+1]) >= 0 {
			end++
		} else if !isWordByte(c) && strings.IndexByte("+/=:,| \t\r\n", c) < 0 {
			break
		}
		end++
	}
	if end-skip < 32 {
		return 0, 0
	}
	return skip, end - skip
}
