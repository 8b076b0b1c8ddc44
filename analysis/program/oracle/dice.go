package oracle

import "math/rand/v2"

type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// between includes both ends.
func (d dice) between(least, most int) int { return least + d.IntN(most-least+1) }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

// several returns distinct elements, fewer than asked for if there are not enough.
func several[T any](d dice, count int, from []T) []T {
	var some []T
	for _, i := range d.Perm(len(from))[:min(count, len(from))] {
		some = append(some, from[i])
	}
	return some
}

type choice[T any] struct {
	weight int
	value  T
}

func weighted[T any](d dice, choices []choice[T]) T {
	total := 0
	for _, c := range choices {
		total += c.weight
	}
	i := 0
	for left := d.IntN(total); left >= choices[i].weight; i++ {
		left -= choices[i].weight
	}
	return choices[i].value
}
