package database

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omplens/device"
)

// The names of the two kinds of database.
const (
	commandsFile = "compile_commands.json"
	flagsFile    = "compile_flags.txt"
)

// Candidates returns the paths at which a database for the files of dir may lie, best first.
// A non-empty build is the folder, or the database, that the user named.
func Candidates(dir, build string) []string {
	if build != "" {
		if path, err := filepath.Abs(build); err == nil {
			build = path
		}
		if device.Buffers(nil).Exists(build) {
			return []string{build}
		}
		return []string{filepath.Join(build, commandsFile), filepath.Join(build, flagsFile)}
	}
	var paths []string
	for {
		paths = append(paths, filepath.Join(dir, commandsFile), filepath.Join(dir, flagsFile))
		for _, folder := range buildFolders(dir) {
			paths = append(paths, filepath.Join(folder, commandsFile))
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return paths
		}
		dir = parent
	}
}

// buildFolders returns dir/build, whether or not it exists yet, and its like: build-gpu,
// cmake-build-debug, _build, and the presets in build and out/build. Shared folders such as
// /tmp hold other people's builds, so only dir/build counts there.
func buildFolders(dir string) []string {
	folders := []string{filepath.Join(dir, "build")}
	if info, err := os.Stat(dir); err != nil || info.Mode()&os.ModeSticky != 0 {
		return folders
	}
	for _, folder := range subfolders(dir) {
		name := strings.TrimPrefix(strings.TrimLeft(strings.ToLower(filepath.Base(folder)), "_."), "cmake-")
		if folder != folders[0] && strings.HasPrefix(name, "build") {
			folders = append(folders, folder)
		}
	}
	return slices.Concat(folders, subfolders(folders[0]), subfolders(filepath.Join(dir, "out", "build")))
}

func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed has none to offer
	var folders []string
	for _, e := range entries {
		if e.IsDir() || e.Type() == os.ModeSymlink {
			folders = append(folders, filepath.Join(dir, e.Name()))
		}
	}
	return folders
}

// Locate returns the first of the Candidates that exists. With none it returns "", which is an
// error only if the user named a build.
func Locate(dir, build string) (string, error) {
	for _, path := range Candidates(dir, build) {
		if device.Buffers(nil).Exists(path) {
			return path, nil
		}
	}
	if build == "" {
		return "", nil
	}
	return "", fmt.Errorf("%s holds no %s or %s: name the build folder, configured with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON or built under Bear",
		build, commandsFile, flagsFile)
}
