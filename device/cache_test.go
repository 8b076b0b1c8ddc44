package device_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omplens/device"
	"omplens/device/devicetest"
)

func scratch(t *testing.T, tools *device.Toolchain) string {
	t.Helper()
	dir, err := tools.Scratch()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestScratchOfTheDeadIsSwept(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("OMPLENS_CACHE", cache)
	first := device.New(device.Options{})
	live := scratch(t, first)
	if info, err := os.Stat(filepath.Join(cache, "v1")); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the cache is not private: %v, %v", info, err)
	}
	dead := filepath.Join(filepath.Dir(filepath.Dir(live)), "dead", "host.pch")
	devicetest.Write(t, dead, "x")

	scratch(t, devicetest.Toolchain(t, device.Options{Cache: cache}))
	if !exists(live) || exists(dead) {
		t.Errorf("live scratch exists: %v, dead: %v", exists(live), exists(dead))
	}
	if _, err := first.Run(t.Context(), script(t, `echo > core; echo > "$TMPDIR/crash.sh"`)); err != nil {
		t.Fatal(err)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	if left := devicetest.Snapshot(t, cache); len(left) > 0 || exists(live) {
		t.Errorf("Close left %v", left)
	}
}

func TestUnusedEntriesExpire(t *testing.T) {
	tools := devicetest.Toolchain(t, device.Options{})
	entry := func(key string) string {
		path, err := tools.CachePath("kind", key)
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	used, unused := entry("used"), entry("unused")
	for _, path := range []string{used, unused} {
		devicetest.Write(t, path, "x")
		if err := os.Chtimes(path, time.Time{}, time.Now().AddDate(0, -1, 0)); err != nil {
			t.Fatal(err)
		}
	}
	entry("used")
	if err := tools.Close(); err != nil || !exists(used) || exists(unused) {
		t.Errorf("used exists: %v, unused: %v, error: %v", exists(used), exists(unused), err)
	}
}

func TestUnusableCacheGivesTheRemedy(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	devicetest.Write(t, file, "")
	if _, err := devicetest.Toolchain(t, device.Options{Cache: file}).Scratch(); err == nil || !strings.Contains(err.Error(), "OMPLENS_CACHE") {
		t.Errorf("got %v", err)
	}
}
