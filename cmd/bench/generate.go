package main

import (
	"bytes"
	"embed"
	"os"
	"path/filepath"
	"text/template"
)

//go:embed inputs
var inputs embed.FS

// A size says how often a program repeats its solver, which has three kernels.
type size struct {
	name    string
	solvers int
}

var sizes = []size{{"small", 1}, {"large", 12}}

// generate writes a program of each language and size, each in a folder of its own under dir.
func generate(dir string, sizes []size) ([]string, error) {
	templates := template.Must(template.ParseFS(inputs, "inputs/*"))
	var files []string
	for _, extension := range []string{"c", "cpp", "f90"} {
		for _, s := range sizes {
			var text bytes.Buffer
			if err := templates.ExecuteTemplate(&text, extension+".tmpl", s.solvers); err != nil {
				return nil, err
			}
			folder, err := os.MkdirTemp(dir, "input")
			if err != nil {
				return nil, err
			}
			path := filepath.Join(folder, s.name+"."+extension)
			if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
				return nil, err
			}
			files = append(files, path)
		}
	}
	return files, nil
}
