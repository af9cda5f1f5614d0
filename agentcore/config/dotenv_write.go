package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// reservedVariables decide which programs run, where the home is, or what is approved.
const reservedVariables = `PATH SHELL EDITOR VISUAL PAGER BROWSER BASH_ENV LD_PRELOAD LD_LIBRARY_PATH LD_AUDIT LD_DEBUG
	DYLD_INSERT_LIBRARIES DYLD_LIBRARY_PATH DYLD_FRAMEWORK_PATH DYLD_FALLBACK_LIBRARY_PATH DYLD_FALLBACK_FRAMEWORK_PATH
	PYTHONPATH PYTHONHOME PYTHONSTARTUP PYTHONUSERBASE PYTHONEXECUTABLE PYTHONNOUSERSITE NODE_OPTIONS NODE_PATH
	GIT_SSH_COMMAND GIT_EXEC_PATH GIT_SHELL HERMES_HOME HERMES_PROFILE HERMES_CONFIG HERMES_ENV HERMES_YOLO_MODE`

// Variable returns the name under which a key belongs in .env, if it does:
// any UPPER_SNAKE name, and one in lower case that ends like a vendor's key.
func Variable(key string) (name string, ok bool) {
	name = strings.ToUpper(key)
	if name == "" || unicode.IsDigit(rune(name[0])) || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return "", false
	}
	return name, key == name || strings.HasSuffix(name, "_API_KEY") || strings.HasSuffix(name, "_TOKEN")
}

// setVariable gives a variable one plain line, which is all that upstream's simpler reader knows.
func setVariable(text, name, value string) (string, error) {
	if slices.Contains(strings.Fields(reservedVariables), name) {
		return "", fmt.Errorf("%s is reserved, as it decides what runs or where. Set it in your shell instead", name)
	}
	if value = strings.Trim(value, "\r\n"); strings.ContainsFunc(value, unicode.IsControl) {
		return "", errors.New("the value has a line break or another control character. Give it on one line")
	}
	if strings.ContainsAny(value, `#'"`) || strings.ContainsFunc(value, unicode.IsSpace) {
		value = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
	}
	return replaceVariable(text, name, name+"="+value+newlineOf(text))
}

// replaceVariable puts line, which may be empty, in place of every statement that sets name.
func replaceVariable(text, name, line string) (string, error) {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newlineOf(text)
	}
	all, err := statements(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	copied := 0
	for _, s := range all {
		if s.name != name {
			continue
		}
		out.WriteString(strings.TrimRightFunc(text[copied:s.start], isBlankInLine))
		if comment := s.comment(text); comment != "" {
			out.WriteString(comment + "\n")
		}
		if line != "" && strings.HasPrefix(text[s.start:], "export ") {
			out.WriteString("export ")
		}
		out.WriteString(line)
		line, copied = "", s.end+len("\n")
	}
	return out.String() + text[copied:] + line, nil
}

// comment returns the comment that ends a statement.
func (s statement) comment(text string) string {
	for i := s.start; i < s.end; i++ {
		if text[i] != '#' {
			continue
		}
		if before, err := statements(text[s.start:i]); err == nil && len(before) == 1 && before[0].value == s.value {
			return text[i:s.end]
		}
	}
	return ""
}
