package device_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omplens/device"
	"omplens/device/devicetest"
)

func fakeClang(t *testing.T, path, banner string) string {
	t.Helper()
	return devicetest.Script(t, path, fmt.Sprintf(`printf '%s\nTarget: x86_64-linux-gnu\nInstalledDir: %s\n'`, banner, filepath.Dir(path)))
}

// onlyPath leaves nothing to find but what the test puts in the folder.
func onlyPath(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("OMPLENS_CLANG", "")
	t.Setenv("OMPLENS_FLANG", "")
	return dir
}

func TestNewestClangOnPathWins(t *testing.T) {
	for _, c := range []struct {
		plain     int
		versioned []int
		want      string
	}{
		{14, []int{9, 19, 21}, "clang-21"},
		{23, []int{19, 21}, "clang"},
		{21, []int{21}, "clang"},
	} {
		dir := onlyPath(t)
		fakeClang(t, filepath.Join(dir, "clang"), fmt.Sprintf("clang version %d.0.1", c.plain))
		fakeClang(t, filepath.Join(dir, "clang-format-30"), "clang version 30.0.0")
		for _, major := range c.versioned {
			fakeClang(t, filepath.Join(dir, fmt.Sprint("clang-", major)), fmt.Sprintf("Ubuntu clang version %d.1.0 (1)", major))
		}
		tool, err := devicetest.Toolchain(t, device.Options{}).Clang(t.Context())
		if err != nil || tool.Name() != c.want {
			t.Errorf("%+v: found %+v, %v", c, tool, err)
		}
	}
}

func TestUsersChoiceWins(t *testing.T) {
	t.Setenv("OMPLENS_CLANG", "clang-19")
	for option, want := range map[string]int{"": 19, "clang-22": 22} {
		tool, err := devicetest.Toolchain(t, device.Options{Clang: option}).Clang(t.Context())
		if err != nil || tool.Major != want || tool.Wrapped {
			t.Fatalf("option %q: found %+v, %v", option, tool, err)
		}
		opt, err := tool.Sibling("opt")
		if err != nil {
			t.Fatal(err)
		}
		if version := devicetest.Run(t, "", opt.Path, "--version"); !strings.Contains(version, tool.Version) {
			t.Errorf("clang %s is paired with %s", tool.Version, version)
		}
	}
}

func TestSearchRecoversAsCompilersAreInstalled(t *testing.T) {
	dir := onlyPath(t)
	tools := devicetest.Toolchain(t, device.Options{})
	_, err := tools.Clang(t.Context())
	if e := devicetest.ErrorAs[*device.NotFoundError](t, err); !strings.Contains(e.Error(), "OMPLENS_CLANG") {
		t.Errorf("no remedy in %q", e)
	}

	path := fakeClang(t, filepath.Join(dir, "clang"), "Apple clang version 21.0.0")
	_, err = tools.Clang(t.Context())
	_ = devicetest.ErrorAs[*device.NotFoundError](t, err)

	fakeClang(t, path, "clang version 18.1.8")
	_, err = tools.Clang(t.Context())
	if e := devicetest.ErrorAs[*device.TooOldError](t, err); e.Version != "18.1.8" {
		t.Errorf("got %+v", e)
	}

	for _, version := range []string{"20.1.10", "21.1.100"} {
		fakeClang(t, path, "clang version "+version)
		tool, err := tools.Clang(t.Context())
		if err != nil || tool.Version != version {
			t.Fatalf("found %+v, %v", tool, err)
		}
		_, err = tool.Sibling("opt")
		_ = devicetest.ErrorAs[*device.NotFoundError](t, err)
	}
	_, err = tools.Flang(t.Context())
	_ = devicetest.ErrorAs[*device.NotFoundError](t, err)
}

func TestRelativePathEntryNamesNoCompiler(t *testing.T) {
	dir := onlyPath(t)
	fakeClang(t, filepath.Join(dir, "clang"), "clang version 22.0.0")
	t.Chdir(dir)
	t.Setenv("PATH", ".:")
	_, err := devicetest.Toolchain(t, device.Options{}).Clang(t.Context())
	_ = devicetest.ErrorAs[*device.NotFoundError](t, err)
}

func TestSecondStartRunsNoProbe(t *testing.T) {
	dir, cache := onlyPath(t), t.TempDir()
	log := filepath.Join(dir, "log")
	fakeClang(t, filepath.Join(dir, "banner"), "clang version 22.0.0")
	devicetest.Script(t, filepath.Join(dir, "clang"), "echo run >> '"+log+"'; banner")
	for range 2 {
		if _, err := devicetest.Toolchain(t, device.Options{Cache: cache}).Clang(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if data, err := os.ReadFile(log); err != nil || string(data) != "run\n" {
		t.Errorf("the log is %q, %v", data, err)
	}
}
