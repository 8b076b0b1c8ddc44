package workspace

import (
	"sync"

	"omplens/device"
	"omplens/outline/source"
)

// A snapshot is the text of every file at one moment: the buffers as they were,
// and each other file as it was when first asked for.
type snapshot struct {
	buffers device.Buffers // never changed

	mu    sync.Mutex
	files map[string]*source.File
}

func newSnapshot(buffers device.Buffers) *snapshot {
	return &snapshot{buffers: buffers, files: map[string]*source.File{}}
}

// read is a source.Reader.
func (s *snapshot) read(path string) *source.File {
	s.mu.Lock()
	defer s.mu.Unlock()
	file, known := s.files[path]
	if !known {
		if text, err := s.buffers.Read(path); err == nil {
			file = source.NewFile(path, text)
		}
		s.files[path] = file
	}
	return file
}

// remember fixes the text of a path that has not been read yet.
func (s *snapshot) remember(path string, file *source.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files[path] == nil && file != nil {
		renamed := *file
		renamed.Path = path
		s.files[path] = &renamed
	}
}
