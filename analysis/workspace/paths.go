package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

// realPath resolves the symbolic links in as much of a path as exists. Two
// paths name one file if their real paths are equal.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// under returns path relative to dir, if it lies in dir.
func under(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// spellings turns real paths back into those by which the user knows the files.
type spellings []spelling

type spelling struct{ resolved, given string }

// spellingsOf learns from files and folders that the user named.
func spellingsOf(files, folders []string) spellings {
	paths := slices.Concat(files, folders)
	for _, file := range files {
		paths = append(paths, filepath.Dir(file))
	}
	var known spellings
	for _, path := range slices.Compact(paths) {
		known = append(known, spelling{realPath(path), path})
	}
	return known
}

func (known spellings) of(resolved string) string {
	for _, s := range known {
		if rest, ok := strings.CutPrefix(resolved, s.resolved); ok && (rest == "" || rest[0] == filepath.Separator) {
			return s.given + rest
		}
	}
	return resolved
}
