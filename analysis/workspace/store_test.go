package workspace

import (
	"bytes"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/sourcegraph/conc"

	"omplens/device"
)

func newStore(t *testing.T, cache string, limit int64) *store {
	tools := device.New(device.Options{Cache: cache})
	t.Cleanup(func() { must(t, tools.Close()) })
	return &store{tools: tools, limit: limit}
}

func TestStoreRejectsDamage(t *testing.T) {
	s := newStore(t, t.TempDir(), storeLimit)
	must(t, s.put("key", []byte("value")))
	path, err := s.tools.CachePath("index", "key")
	must(t, err)
	whole, err := os.ReadFile(path)
	must(t, err)
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i]++
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			if must(t, os.WriteFile(path, damaged, 0o600)); s.get("key") != nil {
				t.Fatalf("%q was accepted", damaged)
			}
		}
	}
}

func TestStoreKeepsTheRecentlyUsedWithinItsLimit(t *testing.T) {
	const size, limit = 1000, 10_000
	s := newStore(t, t.TempDir(), limit)
	for i := range 30 {
		must(t, s.put(fmt.Sprint(i), make([]byte, size)))
		time.Sleep(10 * time.Millisecond) // a tick of the file system's clock
		s.get("0")
	}
	kept := 0
	for i := range 30 {
		kept += len(s.get(fmt.Sprint(i)))
	}
	if kept > limit || s.get("0") == nil || s.get("29") == nil || s.get("1") != nil {
		t.Errorf("%d bytes are kept, or the wrong ones", kept)
	}
}

func TestStoresShareAFolder(t *testing.T) {
	cache := t.TempDir()
	var writers conc.WaitGroup
	for _, fill := range "ab" {
		s := newStore(t, cache, storeLimit)
		writers.Go(func() {
			for range 50 {
				if err := s.put("key", bytes.Repeat([]byte{byte(fill)}, 100_000)); err != nil || s.get("key") == nil {
					t.Errorf("an entry was torn: %v", err)
				}
			}
		})
	}
	writers.Wait()
}
