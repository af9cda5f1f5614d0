// Package secrets keeps keys and passwords from the model, and their masks out of files.
//
// A mask is made from its secret alone, so one that the model saw before a
// restart still stands for the same text.
package secrets

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/redact"
)

var enabled = config.Declare("security.redact_secrets", true, "Mask keys, tokens and passwords in what tools give the model.")

const (
	maskOpen = "[secret-"
	// maskDigits tell a file's secrets apart, and are too few to confirm a guess at one.
	maskDigits = 4
	maskLength = len(maskOpen) + maskDigits + 1
	// shortestKnown keeps a setting such as "true" from being masked wherever it occurs.
	shortestKnown = 8
)

func maskFor(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return maskOpen + hex.EncodeToString(sum[:maskDigits/2]) + "]"
}

// Hide masks the secrets in text, which may be JSON.
func Hide(cfg *config.Config, text string) string { return hide(cfg, text, maskFor) }

func hide(cfg *config.Config, text string, mask func(string) string) string {
	if !enabled.Get(cfg) {
		return text
	}
	text = redact.Replace(text, mask)
	// The agent's own keys are known, whatever they look like.
	for name, value := range cfg.DotEnv() {
		if len(value) >= shortestKnown && redact.IsSecretName(name) && !strings.ContainsAny(value, `"\`) && strings.Contains(text, value) {
			text = strings.ReplaceAll(text, value, mask(value))
		}
	}
	return text
}

// masksIn returns the masks that text holds.
func masksIn(text string) (masks []string) {
	for {
		start := strings.Index(text, maskOpen)
		if start < 0 || len(text) < start+maskLength {
			return masks
		}
		mask := text[start : start+maskLength]
		if _, err := hex.DecodeString(mask[len(maskOpen) : maskLength-1]); err == nil && mask[maskLength-1] == ']' {
			masks = append(masks, mask)
		}
		text = text[start+len(maskOpen):]
	}
}

// HasMask reports whether text holds a mask.
func HasMask(text string) bool { return len(masksIn(text)) > 0 }

// Reveal puts back in an edited text the secrets of the original that it has as masks. A mask of any
// other secret is an error, so that the model can neither write a mask nor copy a secret elsewhere.
func Reveal(cfg *config.Config, edited, original string) (string, error) {
	masks := masksIn(edited)
	if len(masks) == 0 {
		return edited, nil
	}
	hidden, ambiguous := map[string]string{}, map[string]bool{}
	hide(cfg, original, func(secret string) string {
		mask := maskFor(secret)
		other, seen := hidden[mask]
		hidden[mask], ambiguous[mask] = secret, ambiguous[mask] || seen && other != secret
		return mask
	})
	for _, mask := range masksIn(original) { // such as in a page about masks
		_, alsoSecret := hidden[mask]
		hidden[mask], ambiguous[mask] = mask, ambiguous[mask] || alsoSecret && hidden[mask] != mask
	}
	var pairs []string
	for _, mask := range masks {
		if hidden[mask] == "" || ambiguous[mask] {
			return "", fmt.Errorf("Nothing was written: %s stands for a secret that cannot be put there. Use patch on the lines around it, or ask the user to fill it in.", mask)
		}
		pairs = append(pairs, mask, hidden[mask])
	}
	return strings.NewReplacer(pairs...).Replace(edited), nil
}
