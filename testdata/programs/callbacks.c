// Code that a kernel reaches only through a pointer: a table of functions, a
// user's reduction, and the body of a nested parallel region.
#include <stdio.h>

typedef struct { int low, high; } span;

#pragma omp begin declare target
static int twice(int x) { return 2 * x; }
static int negated(int x) { return -x; }
static int (*const steps[])(int) = {twice, negated};

static span widen(span a, span b) {
  return (span){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}
#pragma omp end declare target

#pragma omp declare reduction(widen: span: omp_out = widen(omp_out, omp_in)) initializer(omp_priv = (span){0, 0})

int main(void) {
  int grid[4][8];
#pragma omp target teams distribute map(from: grid) nowait depend(out: grid)
  for (int row = 0; row < 4; row++) {
    int (*step)(int) = steps[row % 2];
#pragma omp parallel for
    for (int i = 0; i < 8; i++)
      grid[row][i] = step(row * 8 + i);
  }

  span all = {0, 0};
#pragma omp target parallel for collapse(2) reduction(widen: all) map(tofrom: all) map(to: grid) depend(in: grid)
  for (int row = 0; row < 4; row++)
    for (int i = 0; i < 8; i++)
      all = widen(all, (span){grid[row][i], grid[row][i]});
  printf("%d %d\n", all.low, all.high);
}
