package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Write replaces the changed files, each atomically and with its mode. A symbolic link
// stays, and its target is replaced. The fixes hold only together, so if a file is
// read-only or has changed since it was analysed, none is replaced.
func (r *Repair) Write() error {
	staged := make([]string, len(r.Changes))
	defer func() {
		for _, path := range staged {
			_ = os.Remove(path) // it is gone, unless something failed that is reported
		}
	}()
	for i, c := range r.Changes {
		var err error
		if staged[i], err = c.stage(); err != nil {
			return fmt.Errorf("nothing was fixed, because %s cannot be replaced: %w", c.Path, err)
		}
	}
	for _, c := range r.Changes {
		if text, err := os.ReadFile(c.Path); err != nil || string(text) != c.Old {
			return fmt.Errorf("nothing was fixed, because %s has changed since it was analysed: run the command again", c.Path)
		}
	}
	for i, c := range r.Changes {
		if err := os.Rename(staged[i], realPath(c.Path)); err != nil {
			return fmt.Errorf("only %d of %d files were fixed: %w", i, len(r.Changes), err)
		}
	}
	return nil
}

// stage writes the new text next to the file, and returns where.
func (c Change) stage() (string, error) {
	info, err := os.Stat(c.Path)
	if err != nil {
		return "", err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return "", errors.New("it is read-only")
	}
	file, err := os.CreateTemp(filepath.Dir(realPath(c.Path)), ".omplens-*")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(c.New)
	return file.Name(), errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close())
}
