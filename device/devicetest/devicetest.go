// Package devicetest sets up the files, toolchains and fake compilers of the device tests. It
// imports only package device.
package devicetest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"omplens/device"
)

// Tree writes files, by relative path, into a new folder whose name needs every kind of quoting.
func Tree(t testing.TB, files map[string]string) string {
	t.Helper()
	temp, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(temp, `a b;c'é"(&)#$`)
	for name, text := range files {
		Write(t, filepath.Join(dir, name), text)
	}
	return dir
}

// Write writes a file and its folders.
func Write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Snapshot returns the text of every file below a folder, by relative path.
func Snapshot(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Toolchain returns a toolchain that is closed with the test. Unless the options name a cache, it
// has its own.
func Toolchain(t testing.TB, o device.Options) *device.Toolchain {
	t.Helper()
	if o.Cache == "" {
		o.Cache = filepath.Join(t.TempDir(), `c "é`)
	}
	tools := device.New(o)
	t.Cleanup(func() {
		if err := tools.Close(); err != nil {
			t.Error(err)
		}
	})
	return tools
}

// Script writes a shell script at path, and returns the path.
func Script(t testing.TB, path, body string) string {
	t.Helper()
	// A child forked meanwhile would hold the file open for writing, and so keep it from running.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// A Spy stands in front of a real compiler, and logs each run of its front end.
type Spy struct {
	Path string
	log  string
}

// NewSpy returns a spy on a compiler. The shell commands in sabotage run before its front end.
func NewSpy(t testing.TB, compiler, sabotage string) *Spy {
	t.Helper()
	path, err := exec.LookPath(compiler)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	s := &Spy{log: filepath.Join(dir, "log")}
	s.Path = Script(t, filepath.Join(dir, compiler),
		`case $1 in -cc1|-fc1) printf '%s\n' "$*" >> '`+s.log+"'\n"+sabotage+"\nesac\nexec '"+path+`' "$@"`)
	return s
}

// Runs returns how many runs there were since the last call, and how many had an argument that
// holds the given text.
func (s *Spy) Runs(text string) (all, matching int) {
	data, _ := os.ReadFile(s.log) // there is none before the first run
	_ = os.Remove(s.log)
	for line := range strings.Lines(string(data)) {
		if all++; strings.Contains(line, text) {
			matching++
		}
	}
	return all, matching
}

// Run runs a program in a folder of its own, and returns all that it prints.
func Run(t testing.TB, input, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

var remarkLine = regexp.MustCompile(`(?m)^(?:.*:(\d+):(\d+): )?remark: (.*) \[(OMP1[123]\d)\]`)

// CheckRemarks compares remarks with those that a compiler printed, of which there must be some.
func CheckRemarks(t testing.TB, remarks []device.Remark, printed string) {
	t.Helper()
	got, want := map[string]bool{}, map[string]bool{}
	for _, r := range remarks {
		got[fmt.Sprintf("%s %d:%d %s", r.ID, r.Line, r.Column, r.Message)] = true
	}
	for _, m := range remarkLine.FindAllStringSubmatch(printed, -1) {
		want[fmt.Sprintf("%s %s:%s %s", m[4], cmp.Or(m[1], "0"), cmp.Or(m[2], "0"), m[3])] = true
	}
	if len(want) == 0 || !maps.Equal(got, want) {
		t.Errorf("remarks are %v, the compiler's %v", got, want)
	}
}

// RemarkFlags make a driver print the remarks of a device compile.
var RemarkFlags = []string{
	"-fopenmp", "-nogpulib", "-O2", "-gline-tables-only", "--offload-device-only", "-S", "-emit-llvm", "-o", os.DevNull,
	"-Rpass=openmp-opt", "-Rpass-missed=openmp-opt", "-Rpass-analysis=openmp-opt",
}

// ErrorAs returns err as a T, or ends the test.
func ErrorAs[T error](t testing.TB, err error) T {
	t.Helper()
	typed, ok := errors.AsType[T](err)
	if !ok {
		t.Fatalf("got error %v (%[1]T), want a %T", err, typed)
	}
	return typed
}
