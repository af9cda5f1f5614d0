package script

import (
	"path"
	"slices"
	"strings"
)

const (
	systemDirs = "/ /bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /usr /usr/bin /usr/lib /var " +
		"/Applications /Library /System /Users /private"
	diskPrefixes = "sd hd vd xvd nvme mmcblk md dm- mapper/ disk rdisk"
	maxPath      = 4096
)

// Place is where a call runs. Both paths use forward slashes; Dir is empty
// when it cannot be known.
type Place struct{ Dir, Home string }

// Path returns the absolute path that a word names, or "" if that is unknown.
func (p Place) Path(w Word) string {
	text := w.Text
	if w.Form == Computed {
		switch first, rest, _ := strings.Cut(text, "/"); first {
		case "~", "$HOME":
			text = p.Home + "/" + rest
		case "$PWD":
			text = "./" + rest
		}
		if strings.Contains(text, "$") {
			return ""
		}
	}
	switch {
	case text == "" || len(text) > maxPath:
		return ""
	case path.IsAbs(text) || strings.HasPrefix(text[1:], ":/"):
		return path.Clean(text)
	case p.Dir == "" || len(p.Dir) > maxPath:
		return ""
	}
	return path.Join(p.Dir, text)
}

// After returns the place in which the next call runs, if call succeeds.
func (p Place) After(call Call) Place {
	if name := call.Program(); name == "cd" || name == "pushd" {
		if args := skipOptions(call.Args[1:], ""); len(args) > 0 {
			p.Dir = p.Path(args[0])
		} else if len(call.Args) == 1 {
			p.Dir = p.Home
		} else {
			p.Dir = ""
		}
	}
	return p
}

// Catastrophe says what the script would do that no approval can allow, such
// as "format a disk". It returns "" for an ordinary script.
func (s *Script) Catastrophe(place Place) string {
	if s.ForkBomb {
		return "start processes without end"
	}
	for _, call := range s.Calls {
		if harm := call.catastrophe(place); harm != "" {
			return harm
		}
		place = place.After(call)
	}
	return ""
}

func (c Call) catastrophe(place Place) string {
	if slices.ContainsFunc(c.Outputs(), place.isDisk) {
		return "overwrite a disk"
	}
	if len(c.Args) == 0 {
		return ""
	}
	name, args := strings.ToLower(c.Program()), c.Args[1:]
	switch {
	case name == "rm" && (hasLetter(args, "rR") || anyListed("--recursive", args)) && slices.ContainsFunc(args, place.isVital),
		name == "find" && len(args) == 2 && args[1].Text == "-delete" && place.isVital(args[0]):
		return "delete the system or the home folder"
	case listed("mkfs mke2fs", name) || strings.HasPrefix(name, "mkfs."):
		return "format a disk"
	case name == "killall5", name == "kill" && len(args) > 1 && anyListed("-1", args[1:]):
		return "kill every process"
	case listed("shutdown reboot halt poweroff", name),
		listed("init telinit", name) && anyListed("0 6", args),
		name == "systemctl" && anyListed("poweroff reboot halt kexec", args):
		return "shut down or restart the machine"
	}
	return ""
}

// Outputs returns the files that the call names as its output: redirections,
// tee's arguments and dd's of=.
func (c Call) Outputs() []Word {
	outputs := slices.Clip(c.Writes)
	switch c.Program() {
	case "tee":
		outputs = append(outputs, skipOptions(c.Args[1:], "")...)
	case "dd":
		for _, arg := range c.Args {
			if file, ok := strings.CutPrefix(arg.Text, "of="); ok {
				outputs = append(outputs, Word{Text: file, Form: arg.Form})
			}
		}
	}
	return outputs
}

func (p Place) isDisk(w Word) bool {
	device, ok := strings.CutPrefix(p.Path(w), "/dev/")
	return ok && slices.ContainsFunc(strings.Fields(diskPrefixes), func(prefix string) bool {
		return strings.HasPrefix(device, prefix)
	})
}

// isVital reports whether w names a system folder or the home, or all that is in one.
func (p Place) isVital(w Word) bool {
	target := p.Path(w)
	if target == "" {
		return false
	}
	if w.Form != Literal && path.Base(target) == "*" {
		target = path.Dir(target)
	}
	return slices.ContainsFunc(append(strings.Fields(systemDirs), p.Home), func(dir string) bool {
		matched, _ := path.Match(target, dir) // a malformed pattern matches nothing
		return target == dir || matched && w.Form != Literal
	})
}
