package clang

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"omplens/device"
	"omplens/device/database"
)

// An overlay is a scratch folder in which buffers stand in for files. Clang sees them under the
// files' own names, so includes, messages and debug information are those of a saved file.
type overlay struct {
	dir    string
	args   []string
	copies map[string]string // by the path of the file
}

// A redirection is one root of LLVM's RedirectingFileSystem.
type redirection struct {
	Type     string `json:"type"`
	Name     string `json:"name"`
	Contents string `json:"external-contents"`
}

func newOverlay(tools *device.Toolchain, buffers device.Buffers) (*overlay, error) {
	dir, err := tools.Scratch()
	if err != nil {
		return nil, err
	}
	o := &overlay{dir: dir, copies: map[string]string{}}
	if err := o.write(buffers); err != nil {
		o.close()
		return nil, device.CacheError(err)
	}
	return o, nil
}

func (o *overlay) write(buffers device.Buffers) error {
	var roots []redirection
	for path, text := range buffers {
		if database.LanguageOf(path) == database.Fortran {
			continue
		}
		o.copies[path] = filepath.Join(o.dir, strconv.Itoa(len(roots)))
		roots = append(roots, redirection{Type: "file", Name: path, Contents: o.copies[path]})
		if err := os.WriteFile(o.copies[path], []byte(text), 0o600); err != nil {
			return err
		}
	}
	if len(roots) == 0 {
		return nil
	}
	data, err := json.Marshal(map[string]any{"version": 0, "use-external-names": false, "roots": roots})
	if err != nil {
		return err
	}
	path := filepath.Join(o.dir, "overlay.json")
	o.args = []string{"-ivfsoverlay", path}
	return os.WriteFile(path, data, 0o600)
}

func (o *overlay) close() { _ = os.RemoveAll(o.dir) } // the toolchain removes what is left
