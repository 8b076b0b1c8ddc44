package device

import (
	"time"

	"golang.org/x/sys/unix"
)

// A Stamp spares reading a file again to learn that it is unchanged. The zero Stamp is that of
// a missing file.
type Stamp struct {
	size    int64
	inode   uint64
	Changed time.Time // of the file's status, which, unlike that of its last write, no tool can set back
	settled bool
}

// clockGrain is the coarsest tick of a file system's clock. A file that changed more recently
// than that can change again and keep its time.
const clockGrain = 2 * time.Second

// StampOf returns a file's stamp. Take it before reading the file.
func StampOf(path string) Stamp {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return Stamp{}
	}
	changed := time.Unix(stat.Ctim.Unix())
	return Stamp{size: stat.Size, inode: stat.Ino, Changed: changed, settled: time.Since(changed) > clockGrain}
}

// Same reports whether two stamps show no change, which is less than Holds promises.
func (s Stamp) Same(t Stamp) bool {
	return s.size == t.size && s.inode == t.inode && s.Changed.Equal(t.Changed)
}

// Holds reports whether the file is certainly as it was when the stamp was taken.
func (s Stamp) Holds(path string) bool { return s.settled && s.Same(StampOf(path)) }
