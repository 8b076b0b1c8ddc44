package workspace

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"omplens/outline/source"
)

// Document is one version of a file that is open in an editor.
type Document struct {
	*source.File
	Version int32
}

// Observer hears from a session. Its methods are called one at a time, and must not call the session.
type Observer interface {
	// Publish replaces the findings of one file.
	Publish(Diagnostics)
	// Working says that a translation unit is being analysed, until done is called.
	Working(path string, first bool) (done func())
	// Indexing says that so many files that are not open are being analysed.
	Indexing(files int, first bool) Progress
	// Notice tells the user of a limit that is no one file's.
	Notice(message string)
	// Status says that an open file has come into another state.
	Status(path string, status Status)
	// Refresh says that views may have more to tell than before.
	Refresh()
}

// Progress follows one round of indexing. Its methods are called as an observer's are.
type Progress interface {
	// Advance says that one more file is done.
	Advance()
	// End may have something to say of files that failed.
	End(message string)
}

// Session keeps the findings of an editor's open files and their projects up to date.
// It is safe for concurrent use, and none of its methods but Close waits for a compiler.
type Session struct {
	w        *Workspace
	observer Observer
	roots    []string
	ctx      context.Context
	stop     context.CancelFunc
	workers  conc.WaitGroup
	wake     signal // asks the watcher to look now

	mu        sync.Mutex
	documents map[string]*document // by the editor's path
	names     spellings
	queues    map[string]*queue // by the path of the main file
	indexes   map[group]*index
	configs   *configs
	unused    map[unusedKey]bool     // the suppressions that are shown as unused
	shown     result                 // the findings that were last worked out, under the user's names for the files
	published map[string]Diagnostics // by path; only those that are open or have findings
	limit     int                    // on the passes that run at once
	running   int
	clock     int       // counts opens and edits
	focus     *document // the last one edited
	edited    time.Time // when a file was last opened or edited
}

// A document is an open file.
type document struct {
	latest   Document
	shown    Document // the version whose findings were published last; zero before the first
	resolved string
	touched  int    // the clock at its last open or edit
	status   Status // the last that was announced

	project *project // the one by which it got its queue; nil asks for another look
	queue   *queue   // nil until then, and for a file in no language of ours
	foreign bool     // it is in none
	missed  *target  // for a header, the unit that turned out not to include it
}

// NewSession returns a session, which must be closed before the workspace. The
// roots are the editor's folders.
func (w *Workspace) NewSession(observer Observer, roots []string) *Session {
	s := &Session{
		w: w, observer: observer, roots: roots, wake: newSignal(), indexes: map[group]*index{}, configs: newConfigs(),
		documents: map[string]*document{}, queues: map[string]*queue{}, published: map[string]Diagnostics{},
		limit: max(runtime.GOMAXPROCS(0)/2, 1), // each pass runs two compilers
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.workers.Go(s.watch)
	return s
}

// Close stops all work. Nothing is published once it has returned.
func (s *Session) Close() {
	s.mu.Lock()
	s.stop()
	for _, q := range s.queues {
		s.drop(q)
	}
	s.mu.Unlock()
	s.workers.Wait()
}

// Update opens a file, or gives an open one its next version.
func (s *Session) Update(version Document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d, changed := s.documents[version.Path], false
	if d == nil {
		d = s.open(version)
		changed = s.differsFromDisk(version)
	} else {
		changed = version.Text != d.latest.Text
		d.latest, s.focus = version, d
	}
	s.clock++
	d.touched, s.edited = s.clock, time.Now()
	if d.queue != nil {
		s.request(d.queue)
	}
	if changed {
		s.requestUsers(d)
	}
	s.dispatch()
}

func (s *Session) open(version Document) *document {
	d := &document{latest: version, resolved: realPath(version.Path)}
	s.documents[version.Path] = d
	s.respell()
	// A header that stands alone may be included by the newcomer.
	for _, other := range s.documents {
		if (other.queue == nil || !isSource(other.queue.main())) && isSource(version.Path) {
			other.project = nil
		}
	}
	s.wake.send()
	return d
}

// Forget closes a file, whose text is that on disk again.
func (s *Session) Forget(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[path]
	if d == nil {
		return
	}
	delete(s.documents, path)
	s.attach(d, nil)
	if s.differsFromDisk(d.latest) {
		s.requestUsers(d)
	}
	s.publish()
	s.respell()
	s.dispatch()
}

// DiskChanged says that files may have changed on disk. The session would notice by itself, but later.
func (s *Session) DiskChanged() {
	s.mu.Lock()
	defer s.mu.Unlock()
	// What a failed unit lacks may be anywhere, even a compiler.
	for _, q := range s.queues {
		if q.lacking && q.run == nil {
			s.request(q)
		}
	}
	for _, x := range s.indexes {
		for _, m := range x.members {
			m.stale = m.stale || m.queues == 0 && m.last.seeking
		}
		x.look.send()
	}
	s.dispatch()
	s.wake.send()
}

func (s *Session) differsFromDisk(version Document) bool {
	saved := s.w.disk.read(version.Path)
	return saved == nil || saved.Text != version.Text
}
