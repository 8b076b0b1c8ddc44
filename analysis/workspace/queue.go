package workspace

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"omplens/device"
	"omplens/device/flang"
)

// A single edit is analysed at once. Each edit that kills a compile doubles the
// quiet that the next compile waits for, and once findings are overdue a compile
// is left to finish. So fast typing brings neither a storm of processes nor silence.
const (
	minPause = 25 * time.Millisecond
	maxPause = 200 * time.Millisecond
	patience = 1500 * time.Millisecond
)

// A queue runs the passes of one translation unit, one at a time. The session's mutex guards it.
type queue struct {
	target
	compiler  compiler
	documents map[*document]bool // those that are analysed through it

	run          *run
	pending      bool      // something has changed since the last pass began
	waitingSince time.Time // the first request that no findings have answered
	notBefore    time.Time
	pause        time.Duration

	inputs  map[string]input // of the last pass
	lacking bool             // it failed, perhaps for want of a file or a tool
	seeking bool             // it failed for want of a module, which any Fortran buffer may come to define

	// The last good results stay beside a failure, since most failures are half-typed text.
	mapping, optimiser, failure result
	kernels                     result // the later of mapping and optimiser
}

// A run is a pass in progress.
type run struct {
	ctx       context.Context
	cancel    context.CancelFunc
	target    target
	compiler  compiler
	buffers   device.Buffers
	versions  map[*document]Document
	compiling bool        // its mapping findings are not out yet
	reprieve  *time.Timer // ends it when it is superseded and the typing has stopped
}

// request notes that a unit has to be analysed again. A call of dispatch must follow.
func (s *Session) request(q *queue) {
	now := time.Now()
	if q.waitingSince.IsZero() {
		q.waitingSince = now
	}
	due := q.waitingSince.Add(patience)
	switch r := q.run; {
	case r != nil && r.compiling && r.ctx.Err() == nil && now.After(due):
		r.reprieve.Reset(patience)
	case r != nil && r.compiling && r.ctx.Err() == nil:
		q.pause = min(max(2*q.pause, minPause), maxPause)
		r.cancel()
	case r != nil:
		r.cancel()
	}
	q.pending, q.notBefore = true, now.Add(min(q.pause, due.Sub(now)))
	if wait := q.notBefore.Sub(now); wait > 0 {
		time.AfterFunc(wait, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.dispatch()
		})
	}
}

// requestUsers requests the other units that depend on a document.
func (s *Session) requestUsers(d *document) {
	for _, q := range s.queues {
		if q != d.queue && (uses(q.inputs, d.real) || q.seeking && isFortran(d.latest.Path)) {
			s.request(q)
		}
	}
}

// dispatch starts what may start, the last touched first. The unit being edited
// may exceed the limit by one, so that it never waits for the others.
func (s *Session) dispatch() {
	now := time.Now()
	for _, q := range slices.SortedFunc(maps.Values(s.queues), func(a, b *queue) int { return cmp.Compare(b.touched(), a.touched()) }) {
		room := s.running < s.limit || s.running == s.limit && q.documents[s.focus]
		if room && q.pending && q.run == nil && !now.Before(q.notBefore) && s.ctx.Err() == nil {
			s.start(q)
		}
	}
}

func (q *queue) touched() (last int) {
	for d := range q.documents {
		last = max(last, d.touched)
	}
	return last
}

func (s *Session) start(q *queue) {
	r := &run{target: q.target, compiler: q.compiler, buffers: s.buffers(q.inputs), versions: map[*document]Document{}, compiling: true}
	r.ctx, r.cancel = context.WithCancel(s.ctx)
	r.reprieve = time.AfterFunc(patience, r.cancel)
	r.reprieve.Stop()
	for d := range q.documents {
		r.versions[d] = d.latest
	}
	q.run, q.pending = r, false
	s.running++
	done := s.observer.Working(q.main(), q.inputs == nil)
	s.workers.Go(func() {
		s.analyse(q, r)
		r.reprieve.Stop()
		r.cancel()
		done()

		s.mu.Lock()
		defer s.mu.Unlock()
		if q.compiler != r.compiler {
			s.workers.Go(r.compiler.close)
		}
		q.run = nil
		s.running--
		s.dispatch()
	})
}

// buffers returns the text of the open files, also under the other paths by which a unit reaches them.
func (s *Session) buffers(inputs map[string]input) device.Buffers {
	buffers, byReal := device.Buffers{}, map[string]*document{}
	for path, d := range s.documents {
		buffers[path] = d.latest.Text
		if other := byReal[d.real]; other == nil || other.touched < d.touched {
			byReal[d.real] = d
		}
	}
	for path, in := range inputs {
		if d := byReal[in.real]; d != nil && s.documents[path] == nil {
			buffers[path] = d.latest.Text
		}
	}
	return buffers
}

func (s *Session) analyse(q *queue, r *run) {
	p := newPass(r.ctx, r.target.main(), r.compiler, r.buffers)
	if r.ctx.Err() != nil {
		return
	}
	if !s.acceptMapping(q, r, p, p.mapping()) {
		return
	}
	optimiser := p.optimiser(r.ctx)

	s.mu.Lock()
	defer s.mu.Unlock()
	if r.ctx.Err() == nil {
		q.optimiser, q.kernels = optimiser, optimiser
		s.publish()
	}
}

// acceptMapping publishes the first stage of a pass, and reports whether the second is wanted.
func (s *Session) acceptMapping(q *queue, r *run, p *pass, found result) bool {
	// A file that has nothing to do with offloading is clangd's or fortls's to complain about.
	quiet := p.err != nil && !p.offloads()

	s.mu.Lock()
	defer s.mu.Unlock()
	if r.ctx.Err() != nil {
		return false
	}
	r.compiling = false
	q.learn(p)
	if !q.pending && s.overtaken(p) {
		s.request(q)
		return false
	}
	if q.waitingSince = time.Now(); !q.pending {
		q.waitingSince, q.pause = time.Time{}, 0
	}
	switch {
	case p.err == nil:
		q.mapping, q.kernels, q.failure = found, found, result{}
	case quiet && len(q.mapping.signatures) == 0:
		q.failure = result{}
	default:
		q.failure = found
	}
	for d, version := range r.versions {
		if p.misses(version.Path) && q.documents[d] {
			d.project, d.missed = nil, &r.target
			s.lookNow()
		} else {
			d.shown = version
		}
	}
	s.publish()
	return p.err == nil && !q.pending
}

// learn takes from a pass what would call for the next one.
func (q *queue) learn(p *pass) {
	q.inputs, q.lacking = p.inputs, p.err != nil
	_, q.seeking = errors.AsType[*flang.MissingModuleError](p.err)
}

// overtaken reports whether a pass missed the text of an open file: one that
// was edited before the unit was known to use it, or that it reaches by another path.
func (s *Session) overtaken(p *pass) bool {
	for path, text := range s.buffers(p.inputs) {
		if _, used := p.inputs[path]; used {
			if read := p.text.read(path); read == nil || read.Text != text {
				return true
			}
		}
	}
	return false
}

// retarget gives a queue another compiler. A pass that is using the old one closes it.
func (s *Session) retarget(q *queue, t target, c compiler) {
	if q.run != nil {
		q.run.cancel()
	}
	if old := q.compiler; old != nil && (q.run == nil || q.run.compiler != old) {
		s.workers.Go(old.close)
	}
	q.target, q.compiler = t, c
}

func (s *Session) drop(q *queue) {
	s.retarget(q, q.target, nil)
	delete(s.queues, q.main())
}
