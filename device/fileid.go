package device

import (
	"fmt"
	"hash/crc32"
	"os"
	"syscall"
)

// A FileID tells LLVM's kernels of one file from those of another: the low halves of the file's
// device and inode numbers.
type FileID struct{ Device, Inode uint32 }

// FileIDOf returns the ID of a file on disk, or false if there is no such file.
func FileIDOf(path string) (FileID, bool) {
	info, err := os.Stat(path)
	if err != nil {
		return FileID{}, false
	}
	return idOf(info), true
}

func idOf(info os.FileInfo) FileID {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return FileID{}
	}
	return FileID{Device: uint32(stat.Dev), Inode: uint32(stat.Ino)} // LLVM truncates them too
}

// EntryPrefix returns how the names of the file's kernels begin.
func (id FileID) EntryPrefix() string {
	return fmt.Sprintf("__omp_offloading_%x_%x_", id.Device, id.Inode)
}

// BuildID returns the ID of a file in the real build. A file that was never saved has no real
// build, and gets a stable stand-in.
func BuildID(path string) FileID {
	if id, ok := FileIDOf(path); ok {
		return id
	}
	return FileID{Inode: crc32.ChecksumIEEE([]byte(path))}
}
