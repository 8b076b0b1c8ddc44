// Device addresses that the host follows.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void device_scale(int n, double by, double *v) {
#pragma omp target teams distribute parallel for is_device_ptr(v)
  for (int i = 0; i < n; i++)
    v[i] *= by;
}

static int pivot_peek(void) {
  const int n = 300;
  double *col = malloc(n * sizeof *col);
  for (int i = 0; i < n; i++)
    col[i] = 4.0;
#pragma omp target data map(tofrom: col[0:n])
  {
#ifdef MENDED
    const double pivot = col[0];
#endif
#pragma omp target data use_device_ptr(col)
    {
#ifndef MENDED
// want device-pointer-on-host col
      const double pivot = col[0];
#endif
      device_scale(n - 1, 1.0 / pivot, col + 1);
    }
  }
  int wrong = col[0] != 4.0 || col[n - 1] != 1.0;
  free(col);
  return wrong;
}

static int packed_halo(void) {
  double edge[96], sent[96];
#pragma omp target data map(alloc: edge)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 96; i++)
      edge[i] = 2.0 * i;
#pragma omp target data use_device_addr(edge)
    {
#ifdef MENDED
      omp_target_memcpy(sent, edge, sizeof sent, 0, 0, omp_get_initial_device(), omp_get_default_device());
#else
      for (int i = 0; i < 96; i++)
// want device-pointer-on-host edge
        sent[i] = edge[i];
#endif
    }
  }
  return sent[95] != 190.0;
}

static int collatz_steps(void) {
  const int n = 1000;
  const int dev = omp_get_default_device();
  int *steps = omp_target_alloc(n * sizeof(int), dev);
  if (!steps)
    return 1;

#pragma omp target teams distribute parallel for is_device_ptr(steps) device(dev)
  for (int i = 0; i < n; i++) {
    long v = i + 1;
    int c = 0;
    for (; v != 1; c++)
      v = v % 2 ? 3 * v + 1 : v / 2;
    steps[i] = c;
  }

  int longest = 0;
#pragma omp target teams distribute parallel for is_device_ptr(steps) device(dev) reduction(max: longest)
  for (int i = 0; i < n; i++)
    if (steps[i] > longest)
      longest = steps[i];

#ifdef MENDED
  int sample = 0;
  omp_target_memcpy(&sample, steps, sizeof(int), 0, 26 * sizeof(int),
                    omp_get_initial_device(), dev);
#else
// want device-pointer-on-host steps
  int sample = steps[26];
#endif

  printf("longest %d, from 27: %d\n", longest, sample);
  omp_target_free(steps, dev);
  return longest == 178 && sample == 111 ? 0 : 1;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return pivot_peek();
  case 1: return packed_halo();
  case 2: return collatz_steps();
  }
}
#endif
