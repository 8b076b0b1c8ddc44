package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"omplens/analysis/program"
	"omplens/outline/ir"
)

// Traffic is what one item copies each time that its directive runs.
type Traffic struct {
	Known     bool
	Asks      bool // its map type is one that can copy
	In, Out   bool
	Sometimes bool   // not in every run
	Bytes     string // such as "4096" or "8*n"; empty if unknown
}

func mayCopy(flags ir.MapFlags, capture ir.Capture) bool {
	return capture != ir.ByCopy && flags&(ir.To|ir.From) != 0
}

func trafficOf(t program.Transfer) Traffic {
	asks, rarely := mayCopy(t.Item.Flags, t.Item.Capture), func(copies int) bool { return 0 < copies && copies < t.Runs }
	return Traffic{
		Known: !asks || t.Unknown == 0 && t.Runs > 0, Asks: asks, In: asks && t.CopiesIn > 0, Out: asks && t.CopiesOut > 0,
		Sometimes: rarely(t.CopiesIn) || rarely(t.CopiesOut), Bytes: t.Bytes,
	}
}

// TrafficOf sums up what parameters copy, as [Sum] does.
func TrafficOf(parameters []Parameter) string {
	var items []Traffic
	for _, p := range parameters {
		items = append(items, p.Traffic)
	}
	return Sum(items...)
}

// Sum gives a text such as "16 KB in, 8*n bytes out" or "no copies", or "" unless all the items are known.
func Sum(items ...Traffic) string {
	if slices.ContainsFunc(items, func(t Traffic) bool { return !t.Known }) {
		return ""
	}
	in := amount(slices.DeleteFunc(slices.Clone(items), func(t Traffic) bool { return !t.In }))
	out := amount(slices.DeleteFunc(slices.Clone(items), func(t Traffic) bool { return !t.Out }))
	switch {
	case in == "" && out == "":
		return "no copies"
	case in == out:
		return in + " in and out"
	case out == "":
		return in + " in"
	case in == "":
		return out + " out"
	}
	return in + " in, " + out + " out"
}

// amount adds sizes that are constants, or constant multiples of the user's expressions.
func amount(items []Traffic) string {
	if len(items) == 0 {
		return ""
	}
	var more, less bool
	multiples := map[string]int64{}
	for _, t := range items {
		factor, expression, _ := strings.Cut(t.Bytes, "*")
		n, err := strconv.ParseInt(factor, 10, 64)
		if more, less = more || err != nil, less || t.Sometimes; err == nil {
			multiples[expression] += n
		}
	}
	switch {
	case len(multiples) == 0 && less, more && less:
		return "may copy"
	case len(multiples) == 0:
		return "copies"
	case more:
		return "over " + polynomial(multiples)
	case less:
		return "up to " + polynomial(multiples)
	}
	return polynomial(multiples)
}

func polynomial(multiples map[string]int64) string {
	constant, fixed := multiples[""]
	var terms []string
	for _, expression := range slices.Sorted(maps.Keys(multiples)) {
		if expression != "" {
			terms = append(terms, fmt.Sprintf("%d*%s", multiples[expression], expression))
		}
	}
	if len(terms) == 0 {
		return size(constant)
	}
	text := strings.Join(terms, " + ") + " bytes"
	if fixed {
		text += " + " + size(constant)
	}
	return text
}

// size counts in thousands.
func size(bytes int64) string {
	n, units := float64(bytes), []string{"bytes", "KB", "MB", "GB", "TB"}
	for n >= 999.5 && len(units) > 1 {
		n, units = n/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", n, units[0])
}
