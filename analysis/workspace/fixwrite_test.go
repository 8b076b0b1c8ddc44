package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omplens/device/devicetest"
)

func TestNoFileIsFixedIfOneHasChanged(t *testing.T) {
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a.c"), filepath.Join(dir, "b.c")
	devicetest.Write(t, a, "old")
	devicetest.Write(t, b, "saved since")
	err := (&Repair{Changes: []Change{{a, "old", "new"}, {b, "old", "new"}}}).Write()
	if err == nil || !strings.Contains(err.Error(), "b.c has changed") {
		t.Errorf("got %v", err)
	}
	for path, want := range map[string]string{a: "old", b: "saved since"} {
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s holds %q (%v)", path, got, err)
		}
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 2 {
		t.Errorf("the folder holds %v (%v)", entries, err)
	}
}
