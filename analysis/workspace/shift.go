package workspace

import (
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"omplens/outline/source"
)

// A shift moves places from one version of a file to another. It compares the
// two texts, so it is right however the editor described the edits, and an undo
// brings back what an edit took away.
type shift struct {
	from, to *source.File
	edits    []lcs.Diff // in bytes, in order
}

func newShift(from, to *source.File) *shift {
	s := &shift{from: from, to: to}
	if from.Text == to.Text {
		return s
	}
	for _, hunk := range differences(from.Text, to.Text, lines) {
		for _, e := range differences(from.Text[hunk.Start:hunk.End], to.Text[hunk.ReplStart:hunk.ReplEnd], tokens) {
			s.edits = append(s.edits, lcs.Diff{
				Start: hunk.Start + e.Start, End: hunk.Start + e.End,
				ReplStart: hunk.ReplStart + e.ReplStart, ReplEnd: hunk.ReplStart + e.ReplEnd,
			})
		}
	}
	return s
}

// differences compares two texts piece by piece. The ends that they share are
// set aside first, because the search gives up on many differences.
func differences(before, after string, split func(string) []string) []lcs.Diff {
	a, b := split(before), split(after)
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	diffs := lcs.DiffLines(a[head:len(a)-tail], b[head:len(b)-tail])
	inA, inB := offsets(a)[head:], offsets(b)[head:]
	for i, d := range diffs {
		diffs[i] = lcs.Diff{Start: inA[d.Start], End: inA[d.End], ReplStart: inB[d.ReplStart], ReplEnd: inB[d.ReplEnd]}
	}
	return diffs
}

func offsets(pieces []string) []int {
	starts := make([]int, len(pieces)+1)
	for i, piece := range pieces {
		starts[i+1] = starts[i] + len(piece)
	}
	return starts
}

func lines(text string) []string { return slices.Collect(strings.Lines(text)) }

// tokens splits text into words and single bytes, so that no word matches a part of another.
func tokens(text string) []string {
	var pieces []string
	for text != "" {
		n := 1
		for source.IsWordByte(text[0]) && n < len(text) && source.IsWordByte(text[n]) {
			n++
		}
		pieces, text = append(pieces, text[:n]), text[n:]
	}
	return pieces
}

// move returns where a range is now. It stretches over an edit to its text, and
// is gone if an edit removed it or replaced it along with its surroundings.
func (s *shift) move(r source.Range) (source.Range, bool) {
	if len(s.edits) == 0 {
		r.File = s.to.Path
		return r, true
	}
	start, end := s.from.Offset(r.Line, r.Column), s.from.Offset(r.EndLine, r.EndColumn)
	newStart, first := s.offset(start, sort.Search(len(s.edits), func(i int) bool { return s.edits[i].End > start }))
	if end <= start {
		return s.to.Range(newStart, newStart), true
	}
	newEnd, last := s.offset(end, sort.Search(len(s.edits), func(i int) bool { return s.edits[i].End >= end }))
	if last != nil {
		newEnd = last.ReplEnd
	}
	swallowed := last != nil && last.Start <= start && (first != nil || end < last.End)
	return s.to.Range(newStart, max(newStart, newEnd)), newStart < newEnd && !swallowed
}

// offset moves an offset past the edits before the next one. If that one has
// begun by then, it is returned with the start of its new text.
func (s *shift) offset(at, next int) (int, *lcs.Diff) {
	switch {
	case next < len(s.edits) && s.edits[next].Start < at:
		return s.edits[next].ReplStart, &s.edits[next]
	case next > 0:
		return at + s.edits[next-1].ReplEnd - s.edits[next-1].End, nil
	}
	return at, nil
}
