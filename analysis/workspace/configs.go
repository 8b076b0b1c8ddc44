package workspace

import (
	"path/filepath"

	"omplens/analysis"
	"omplens/analysis/config"
	"omplens/device"
	"omplens/outline/source"
)

// configs finds the configuration of files, as it was when first asked for. It is not safe for concurrent use.
type configs struct {
	byDir    map[string]*config.Config
	stamps   map[string]device.Stamp // of each place that was looked at
	problems []analysis.Finding      // of the files that were found
}

func newConfigs() *configs {
	return &configs{byDir: map[string]*config.Config{}, stamps: map[string]device.Stamp{}}
}

// of returns the nearest configuration above a file or a folder.
func (c *configs) of(path string) *config.Config {
	dir := filepath.Dir(path)
	if dir == path {
		return &config.Config{}
	}
	if c.byDir[dir] == nil {
		c.byDir[dir] = c.in(dir)
	}
	return c.byDir[dir]
}

func (c *configs) in(dir string) *config.Config {
	path, disk := filepath.Join(dir, config.FileName), device.Buffers(nil)
	if c.stamps[path] = device.StampOf(path); !disk.Exists(path) {
		return c.of(dir)
	}
	text, err := disk.Read(path)
	found := config.Parse(source.NewFile(path, text))
	if err != nil {
		found = config.Unusable(source.At(source.Pos{File: path, Line: 1, Column: 1}), err.Error())
	}
	c.problems = append(c.problems, found.Problems...)
	return found
}
