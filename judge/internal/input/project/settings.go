package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/judge/internal/engine/language"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// PersonalSettings is where the user's own settings would be, or "" if there is no configuration folder.
func PersonalSettings() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "gavel", "settings.yaml")
}

// HasOnlySettings reports whether there is a manifest at path that lists no problems.
func HasOnlySettings(path string) bool {
	return manifest.HasOnlySettings(disk.Dir(filepath.Dir(path)), filepath.Base(path))
}

// SettingsPaths lists the files whose settings hold for what no manifest lists, weakest first: the personal
// settings, each manifest without problems above the one at path, and that one. The path may be "".
func SettingsPaths(path string) []string {
	var paths []string
	if path != "" {
		above, _ := settingsAbove(path)
		paths = append([]string{path}, above...)
	}
	if _, err := os.Lstat(PersonalSettings()); err == nil {
		paths = append(paths, PersonalSettings())
	}
	slices.Reverse(paths)
	return paths
}

// settingsAbove lists the manifests without problems above the one at path, nearest first. Those that another user could
// have planted are refused.
func settingsAbove(path string) (used, refused []string) {
	start, _ := realDir(filepath.Dir(path))
	for dir := start; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		switch above := filepath.Join(dir, manifest.FileName); {
		case !HasOnlySettings(above):
		case isPlanted(dir, start):
			refused = append(refused, above)
		default:
			used = append(used, above)
		}
	}
	return used, refused
}

// SandboxMode is the mode that was given, or else that of the personal settings, or else "".
func SandboxMode(given string) (string, error) {
	path := PersonalSettings()
	if _, absent := os.Lstat(path); given != "" || absent != nil {
		return given, nil
	}
	return manifest.ReadSandboxMode(path)
}

// settingsFiles locates files of settings for a project in the absolute folder projectDir.
func settingsFiles(projectDir string, paths []string) ([]manifest.SettingsFile, error) {
	var files []manifest.SettingsFile
	for _, path := range paths {
		parent, name := filepath.Split(path)
		dir, err := realDir(parent)
		if err != nil {
			return nil, model.Faultf(path, 0, "cannot read the manifest: %v", disk.Reason(err))
		}
		fromProject, _ := filepath.Rel(projectDir, dir) // both are absolute
		files = append(files, manifest.SettingsFile{
			Dir: disk.Dir(dir), Name: name, Shown: path, FromProject: fromProject, IsPersonal: path == PersonalSettings(),
		})
	}
	return files, nil
}

// OpenTerms reads only the settings of the manifest at path. If path is "", it gives the defaults.
func OpenTerms(path string) (*Project, error) {
	if path == "" {
		return withSettings("", nil)
	}
	path = ManifestIn(path)
	return withSettings(path, []string{path})
}

// OpenSettings gives a project without problems that has the settings for loose files. The path may be "".
func OpenSettings(manifestPath string) (*Project, error) {
	proj, err := withSettings(manifestPath, SettingsPaths(manifestPath))
	if err == nil {
		proj.makePersonal(manifestPath)
	}
	return proj, err
}

// makePersonal marks a project that has the settings of SettingsPaths.
func (proj *Project) makePersonal(manifestPath string) {
	proj.isPersonal = true
	if manifestPath != "" {
		_, proj.Refused = settingsAbove(manifestPath)
	}
}

func withSettings(manifestPath string, paths []string) (*Project, error) {
	parent, _ := filepath.Split(manifestPath)
	dir, err := realDir(parent)
	if err != nil && manifestPath == "" {
		return nil, fmt.Errorf("the current folder cannot be used: %w", err)
	}
	files, err := settingsFiles(dir, paths)
	if err != nil {
		return nil, err
	}
	m := manifest.Empty(disk.Dir(dir))
	if err := m.ApplySettings(files); err != nil {
		return nil, err
	}
	return &Project{Manifest: m, Dir: dir, Path: manifestPath, settingsFrom: manifestPath}, nil
}

// OpenFS reads the manifest at the root of fsys.
func OpenFS(fsys fs.FS) (*Project, error) { return openFS(fsys, nil) }

// OpenBuiltin is OpenFS under the settings for loose files. The path may be "".
func OpenBuiltin(fsys fs.FS, manifestPath string) (*Project, error) {
	proj, err := openFS(fsys, SettingsPaths(manifestPath))
	if err != nil {
		return nil, err
	}
	proj.makePersonal(manifestPath)
	for _, p := range proj.Problems {
		p.InputsAreValid = true
	}
	return proj, nil
}

func openFS(fsys fs.FS, settings []string) (*Project, error) {
	dir, err := realDir("")
	if err != nil {
		return nil, fmt.Errorf("the current folder cannot be used: %w", err)
	}
	files, err := settingsFiles(dir, settings)
	if err != nil {
		return nil, err
	}
	m, err := manifest.Load(fsys, manifest.FileName, manifest.FileName, files...)
	if err != nil {
		return nil, err
	}
	return &Project{Manifest: m, Dir: dir}, nil
}

// OpenEveryWay opens the manifest at path in each way that a command here could: with its problems, as the settings of
// loose files, and as those of the built-in problems, whose folder is the current one.
func OpenEveryWay(path string) ([]*Project, error) {
	var projects []*Project
	if !HasOnlySettings(path) {
		whole, err := Open(path)
		if err != nil {
			return nil, err
		}
		projects = append(projects, whole)
	}
	for _, projectOf := range []string{path, ""} {
		settings, err := withSettings(projectOf, SettingsPaths(path))
		if err != nil {
			return nil, err
		}
		projects = append(projects, settings)
	}
	return projects, nil
}

// ProgramSkeleton is the start of a whole program: the user's template, or else the language's own skeleton.
// It is "" if there is neither. manifestPath may be "".
func ProgramSkeleton(manifestPath string, l *model.Language) (string, error) {
	settings, err := OpenSettings(manifestPath)
	if err != nil {
		return "", err
	}
	source, found, err := settings.Template(l)
	if found || err != nil {
		return source, err
	}
	return language.Of(l).Skeleton, nil
}
