package lsp

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"

	"omplens/analysis/program"
	"omplens/outline/source"
)

type lifeStory struct {
	Name   string      `json:"name"`
	Events []lifeEvent `json:"events"`
}

type lifeEvent struct {
	Side     string            `json:"side"`
	Kind     string            `json:"kind"`
	Bad      bool              `json:"bad"`
	Label    string            `json:"label"`
	Location protocol.Location `json:"location"`
}

var lifeEvents = map[program.EventKind]lifeEvent{
	program.Allocated:     {Side: "host", Kind: "allocate", Label: "allocated"},
	program.HostWrite:     {Side: "host", Kind: "write", Label: "the host writes it"},
	program.HostRead:      {Side: "host", Kind: "read", Label: "the host reads it"},
	program.BadHostRead:   {Side: "host", Kind: "read", Label: "the host reads a wrong value", Bad: true},
	program.Mapped:        {Side: "device", Kind: "map", Label: "mapped"},
	program.Visited:       {Side: "device", Kind: "present", Label: "already present"},
	program.KernelWrite:   {Side: "device", Kind: "write", Label: "a kernel writes it"},
	program.KernelRead:    {Side: "device", Kind: "read", Label: "a kernel reads it"},
	program.BadKernelRead: {Side: "device", Kind: "read", Label: "a kernel reads a wrong value", Bad: true},
	program.Unmapped:      {Side: "device", Kind: "unmap", Label: "unmapped"},
	program.CopiedIn:      {Side: "toDevice", Kind: "copy", Label: "copied to the device"},
	program.CopiedOut:     {Side: "toHost", Kind: "copy", Label: "copied to the host"},
}

func isBad(e program.Event) bool { return lifeEvents[e.Kind].Bad }

// life prefers one that goes wrong, since an item may stand for several allocations and a directive's name for several items.
func (s *server) life(q query) (any, error) {
	var story *lifeStory
	for _, t := range q.Transfers() {
		if !t.Range.Contains(q.at.Pos) || t.Name != cmp.Or(q.params.Name, t.Name) {
			continue
		}
		for _, life := range q.Lives(t) {
			if slices.ContainsFunc(life.Events, isBad) {
				return s.story(q, t.Name, life), nil
			}
			if story == nil {
				story = s.story(q, t.Name, life)
			}
		}
	}
	if story == nil {
		return nil, nil
	}
	return story, nil
}

func (s *server) story(q query, name string, life program.Life) *lifeStory {
	story := &lifeStory{Name: name}
	for _, e := range life.Events {
		event := lifeEvents[e.Kind]
		event.Location = s.location(q.Text, e.At)
		// A bad read is recorded as a read too.
		if event.Kind != "read" || event.Bad || !slices.ContainsFunc(life.Events, func(o program.Event) bool { return isBad(o) && o.At == e.At }) {
			story.Events = append(story.Events, event)
		}
	}
	return story
}

// references lists constructs only, since the language's own server knows the variable's other uses.
func (s *server) references(q query) (any, error) {
	var sites []source.Range
	for _, t := range q.Transfers() {
		if !onItem(q.at.Pos, t.Range, t.Directive) {
			continue
		}
		for _, life := range q.Lives(t) {
			for _, e := range life.Events {
				if slices.Contains([]string{"map", "present", "copy", "unmap"}, lifeEvents[e.Kind].Kind) && !slices.Contains(sites, e.At) {
					sites = append(sites, e.At)
				}
			}
		}
	}
	locations := []protocol.Location{}
	for _, site := range sites {
		locations = append(locations, s.location(q.Text, site))
	}
	return locations, nil
}
