package workspace

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"omplens/device"
)

const storeLimit = 512 << 20

// A store is the index's part of the cache folder. An entry appears whole or not
// at all, so processes need no lock, and starts with the checksum of the rest.
type store struct {
	tools *device.Toolchain
	limit int64 // bytes

	mu     sync.Mutex
	credit int64 // how much may be written before the size is looked at again
}

// get returns nil for an entry that is missing or damaged.
func (s *store) get(key string) []byte {
	path, err := s.tools.CachePath("index", key)
	if err != nil {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sha256.Size {
		return nil
	}
	if sum := sha256.Sum256(data[sha256.Size:]); !bytes.HasPrefix(data, sum[:]) {
		return nil
	}
	return data[sha256.Size:]
}

// put writes in a scratch folder, which the next process sweeps away if this one is killed.
func (s *store) put(key string, data []byte) error {
	path, err := s.tools.CachePath("index", key)
	if err != nil {
		return err
	}
	scratch, err := s.tools.Scratch()
	if err != nil {
		return err
	}
	draft, sum := filepath.Join(scratch, key), sha256.Sum256(data)
	if err = os.WriteFile(draft, append(sum[:], data...), 0o600); err == nil {
		err = os.Rename(draft, path)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.credit -= int64(len(data) + len(sum)); s.credit < 0 {
		s.credit = s.limit / 8
		trim(filepath.Dir(path), s.limit-s.credit)
	}
	return errors.Join(err, os.RemoveAll(scratch))
}

// trim keeps the most recently used files that fit in a size. What it cannot see or remove, the next trim may.
func trim(dir string, size int64) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range files {
		if size -= info.Size(); size < 0 {
			_ = os.Remove(filepath.Join(dir, info.Name()))
		}
	}
}
