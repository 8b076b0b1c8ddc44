// Package nvim_test drives the plugin in real Neovim, with the built server.
package nvim_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omplens/device/devicetest"
)

// tool finds a program where .ci/tool installs it, or else on PATH.
func tool(t *testing.T, name string) string {
	if installed, _ := filepath.Glob(filepath.Join("..", "..", ".tools", name+"-*", "bin", name)); len(installed) > 0 {
		return absolute(t, installed[len(installed)-1])
	}
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%v: run .ci/tool %s", err, name)
	}
	return path
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// isolate keeps Neovim and the server away from the user's own files.
func isolate(t *testing.T) {
	for _, name := range []string{"XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "OMPLENS_CACHE"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestSession(t *testing.T) {
	bin, project := t.TempDir(), filepath.Join(t.TempDir(), "my project")
	if output, err := exec.Command("go", "build", "-o", bin, "omplens/cmd/omplens").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if err := os.CopyFS(project, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	isolate(t)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("PLUGIN", absolute(t, "."))
	cmd := exec.CommandContext(t.Context(), tool(t, "nvim"), "--clean", "--headless", "--cmd", "lua vim.opt.runtimepath:prepend(vim.env.PLUGIN)", "-l", "session.lua")
	cmd.Dir = project
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "ok: checkhealth to name") {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestTypes(t *testing.T) {
	isolate(t)
	t.Setenv("VIMRUNTIME", devicetest.Run(t, "", tool(t, "nvim"), "--clean", "--headless", "--cmd", "lua io.write(vim.env.VIMRUNTIME)", "--cmd", "quit"))
	output := devicetest.Run(t, "", tool(t, "lua-language-server"), "--check", absolute(t, "."), "--checklevel", "Warning", "--logpath", t.TempDir(), "--metapath", t.TempDir())
	if !strings.Contains(output, "no problems found") {
		t.Fatal(output)
	}
}
