// Deferred constructs that nothing waits for.
#include <stdlib.h>

static int predictor_chain(void) {
  const int n = 2000;
  double *y = malloc(n * sizeof *y), *slope = malloc(n * sizeof *slope);
  for (int i = 0; i < n; i++)
    y[i] = 8.0;
#pragma omp target data map(tofrom: y[0:n]) map(alloc: slope[0:n])
  {
// want missing-wait slope
#pragma omp target teams distribute parallel for nowait depend(out: slope[0])
    for (int i = 0; i < n; i++)
      slope[i] = -0.5 * i;
#ifdef MENDED
#pragma omp target teams distribute parallel for nowait depend(in: slope[0]) depend(inout: y[0])
#else
#pragma omp target teams distribute parallel for nowait depend(inout: y[0])
#endif
    for (int i = 0; i < n; i++)
      y[i] += slope[i];
#pragma omp taskwait
  }
  int wrong = y[16] != 0.0;
  free(y);
  free(slope);
  return wrong;
}

static void resample(int n, double *out) {
  double *staged = malloc(n * sizeof *staged);
  for (int i = 0; i < n; i++)
    staged[i] = i;
// want missing-wait staged
#pragma omp target teams distribute parallel for map(to: staged[0:n]) map(from: out[0:n]) nowait depend(out: out[0:n])
  for (int i = 0; i < n; i++)
    out[i] = 2.0 * staged[i];
#ifdef MENDED
#pragma omp taskwait depend(in: out[0:n])
#endif
  free(staged);
}

static int staging_free(void) {
  double out[600];
  resample(600, out);
#pragma omp taskwait
  return out[599] != 1198.0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return predictor_chain();
  case 1: return staging_free();
  }
}
#endif
