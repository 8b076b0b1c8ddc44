package clang

import (
	"hash/maphash"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"omplens/device"
)

// A header is the state in which a preamble found one file. Its text decides whether it has
// changed; its stamp only spares reading it again.
type header struct {
	hash   uint64
	stamp  stamp // zero unless it vouches for the text
	racing bool  // it changed during the build, so there is no telling what clang read
}

// A stamp changes with a file. The time is that of the last change of status, which, unlike
// that of the last write, no tool can set back.
type stamp struct {
	size    int64
	changed time.Time
}

// clockGrain is the coarsest tick of a file system's clock. A file that changed more recently
// than that can change again and keep its stamp.
const clockGrain = 2 * time.Second

var hashSeed = maphash.MakeSeed()

func stampOf(path string) stamp {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return stamp{}
	}
	return stamp{size: stat.Size, changed: time.Unix(stat.Ctim.Unix())}
}

// readHeader returns the state and the text of a file that a build read after it began.
func readHeader(path string, buffers device.Buffers, began time.Time) (*header, string) {
	if text, ok := buffers[filepath.Clean(path)]; ok {
		return &header{hash: maphash.String(hashSeed, text)}, text
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return &header{}, ""
	}
	h := &header{hash: maphash.Bytes(hashSeed, data)}
	s := stampOf(path)
	h.racing = s.changed.After(began) && s.changed.Before(time.Now())
	if began.Sub(s.changed) > clockGrain {
		h.stamp = s
	}
	return h, string(data)
}

func (h *header) isUnchanged(path string, buffers device.Buffers) bool {
	if h.racing {
		return false
	}
	if _, open := buffers[filepath.Clean(path)]; !open && h.stamp != (stamp{}) && h.stamp == stampOf(path) {
		return true
	}
	now, _ := readHeader(path, buffers, time.Now())
	if now.hash != h.hash {
		return false
	}
	*h = *now
	return true
}
