package cli

import (
	"runtime/debug"
	"strings"
)

// A stamp is what the go command recorded of a build's source. Its version is a
// tag, or else is made from the commit, and ends in +dirty if files had changed.
type stamp struct{ version, commit, date string }

const noVersion = "unknown"

func thisBuild() stamp {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return stamp{version: noVersion}
	}
	return stampOf(info)
}

func stampOf(info *debug.BuildInfo) stamp {
	s := stamp{version: info.Main.Version}
	if s.version == "" || s.version == "(devel)" {
		s.version = noVersion
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			s.commit = setting.Value
		case "vcs.time":
			s.date, _, _ = strings.Cut(setting.Value, "T")
		}
	}
	return s
}

// describe begins with the version, which scripts/release reads.
func (s stamp) describe() string {
	switch {
	case s.commit != "":
		return s.version + " (commit " + s.commit + ")"
	case s.version == noVersion:
		return s.version + " (no commit was recorded, as with go run or -buildvcs=false)"
	}
	return s.version
}

// version is one word, for reports.
func version() string { return thisBuild().version }
