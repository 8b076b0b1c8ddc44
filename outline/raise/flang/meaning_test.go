package flang_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// sameOutput compares a run of the raised program with one of flang's own executable.
func sameOutput(t *testing.T, text string) {
	t.Helper()
	p := write(t, "program.f90", text)
	p.flang([]string{"-o", "program"})
	want := strings.Fields(p.run(filepath.Join(filepath.Dir(p.path), "program")))
	if len(want) == 0 {
		t.Fatal("the program prints nothing")
	}
	if diff := cmp.Diff(want, execute(t, p.sound())); diff != "" {
		t.Errorf("the raised program prints something else (-flang +raised):\n%s", diff)
	}
}

func TestStatementsKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	sameOutput(t, fromTestdata(t, "statements.f90").text)
	sameOutput(t, fromTestdata(t, "storage.f90").text)
}

// arrayCase is a subroutine that changes part of an array in a kernel and prints all of it.
func arrayCase(t *rapid.T) string {
	small := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "n") }
	oneOf := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(t, "text") }
	low := [2]int{small(-3, 3), small(-3, 3)}
	high := [2]int{low[0] + small(1, 4), low[1] + small(1, 4)}
	bounds := fmt.Sprintf("%d:%d, %d:%d", low[0], high[0], low[1], high[1])
	var triplets [2]string
	for i := range triplets {
		first, last, step := small(low[i], high[i]), small(low[i], high[i]), small(1, 2)
		if first > last {
			step = -step
		}
		triplets[i] = fmt.Sprintf("%d+zero:%d:%s", first, last, oneOf(fmt.Sprint(step), fmt.Sprint(step, "+zero")))
	}
	padding := oneOf("integer(1)", "integer(2)", "real(8)", "complex", "character(len=3)", "logical(1), dimension(5)")
	storage := rapid.SampledFrom([][2]string{
		{"a", "integer :: a(BOUNDS)"},
		{"a", "integer(8), allocatable :: a(:,:)\nallocate(a(BOUNDS))"},
		{"a", "integer, pointer :: a(:,:)\nallocate(a(BOUNDS))"},
		{"r%a", "type t\nPAD :: pad\ninteger :: a(BOUNDS)\nend type\ntype(t) :: r"},
		{"r(2)%a", "type t\nPAD :: pad\ninteger, allocatable :: a(:,:)\nend type\ntype(t) :: r(2)\nallocate(r(2)%a(BOUNDS))"},
		{"a", "PAD :: pad\ninteger :: a(BOUNDS)\ncommon /blockNUMBER/ pad, a"},
	}).Draw(t, "storage")
	loops := "do j = T2\ndo i = T1\nARRAY(i, j) = ARRAY(i, j) + 100\nend do\nend do"
	statement := oneOf(
		"ARRAY(S1, S2) = ARRAY(S1, S2) * 2 + 1",
		"ARRAY(S1, LOW) = sum(ARRAY(:, S2))",
		"where (ARRAY > 0)\nARRAY = ARRAY + 7\nelsewhere\nARRAY = 0\nend where",
		"forall (i = S1, j = S2, i /= j) ARRAY(i, j) = i - j",
		"do concurrent (i = S1, j = S2)\nARRAY(i, j) = i * j\nend do",
		"call bump(ARRAY(S1, S2))",
		loops,
		"!$omp teams distribute parallel do collapse(2)\n"+loops,
		"!$omp parallel do simd\n"+loops,
	)
	text := "integer :: zero, i, j\n" + storage[1] + `
do j = lbound(ARRAY, 2), ubound(ARRAY, 2)
do i = lbound(ARRAY, 1), ubound(ARRAY, 1)
ARRAY(i, j) = 10 * i + j
end do
end do
!$omp target
` + statement + `
!$omp end target
print *, ((ARRAY(i, j), i = lbound(ARRAY, 1), ubound(ARRAY, 1)), j = lbound(ARRAY, 2), ubound(ARRAY, 2))
`
	return strings.NewReplacer("ARRAY", storage[0], "BOUNDS", bounds, "PAD", padding, "LOW", fmt.Sprint(low[1]),
		"S1", triplets[0], "S2", triplets[1],
		"T1", strings.ReplaceAll(triplets[0], ":", ","), "T2", strings.ReplaceAll(triplets[1], ":", ",")).Replace(text)
}

// The cases share one program, because a compile costs far more than a case.
func TestRandomArrayStatementsKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	var procedures, calls strings.Builder
	for seed := range 80 {
		body := strings.ReplaceAll(rapid.Custom(arrayCase).Example(seed), "NUMBER", fmt.Sprint(seed))
		fmt.Fprintf(&procedures, "subroutine case%d(zero)\n%send subroutine\n", seed, body)
		fmt.Fprintf(&calls, "call case%d(0)\n", seed)
	}
	bump := func(kind int) string {
		return fmt.Sprintf("subroutine bump%d(x)\ninteger(%[1]d) :: x(0:, :)\nx(0, :) = x(0, :) + size(x)\nend subroutine\n", kind)
	}
	sameOutput(t, "module cases\ninterface bump\nmodule procedure bump4, bump8\nend interface\ncontains\n"+
		bump(4)+bump(8)+procedures.String()+"end module\nuse cases\n"+calls.String()+"end\n")
}
