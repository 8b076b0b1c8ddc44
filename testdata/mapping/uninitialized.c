// Kernel reads of device memory that nothing has written.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int gram_matrix(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 24;
  double *v = malloc(sizeof(double) * n * n), *g = calloc(n * n, sizeof(double));
  for (int i = 0; i < n * n; i++)
    v[i] = 1.0;
// want uninitialized-device-read g
#pragma omp target teams distribute parallel for collapse(2) map(to: v[:n * n]) map(from: g[:n * n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
#ifdef MENDED
      g[i * n + j] = 1.0;
#else
      g[i * n + j] += 1.0;
#endif
      for (int k = 0; k < n; k++)
        g[i * n + j] += v[i * n + k] * v[j * n + k];
    }
  int wrong = 0;
  for (int i = 0; i < n * n; i++)
    wrong += !(g[i] == n + 1.0);
  free(v);
  free(g);
  return wrong != 0;
}

static double sigma[400];
#pragma omp declare target link(sigma)

#pragma omp declare target
static double mean_free_path(int group) { return 1.0 / sigma[group]; }
#pragma omp end declare target

static int cross_section(void) {
  double path[400];
  for (int g = 0; g < 400; g++)
    sigma[g] = 0.25;
#ifdef MENDED
#pragma omp target data map(to: sigma)
#else
// want uninitialized-device-read sigma
#pragma omp target data map(alloc: sigma)
#endif
  {
#pragma omp target teams distribute parallel for map(to: sigma) map(from: path)
    for (int g = 0; g < 400; g++)
      path[g] = mean_free_path(g);
  }
  int wrong = 0;
  for (int g = 0; g < 400; g++)
    wrong += !(path[g] == 4.0);
  return wrong != 0;
}

static double leibniz(long terms) {
  double acc = 1.0;
#ifdef MENDED
#pragma omp target teams distribute parallel for map(tofrom: acc) reduction(+: acc)
#else
// want uninitialized-device-read acc
#pragma omp target teams distribute parallel for map(from: acc) reduction(+: acc)
#endif
  for (long k = 1; k < terms; k++)
    acc += (k % 2 ? -1.0 : 1.0) / (2 * k + 1);
  return 4.0 * acc;
}

static int pi_series(void) { return !(fabs(leibniz(100000) - 3.14159265) < 1e-4); }

#define HALF_BAND 2
#define WIDTH (2 * HALF_BAND + 1)

static void gbmv(int n, const double *ab, const double *x, double *y) {
#ifdef MENDED
#pragma omp target teams distribute parallel for map(to: ab[0:n * WIDTH], x[0:n]) map(tofrom: y[0:n])
#else
// want uninitialized-device-read y
#pragma omp target teams distribute parallel for map(to: ab[0:n * WIDTH], x[0:n]) map(from: y[0:n])
#endif
  for (int i = 0; i < n; i++)
    for (int d = -HALF_BAND; d <= HALF_BAND; d++)
      if (i + d >= 0 && i + d < n)
        y[i] += ab[i * WIDTH + d + HALF_BAND] * x[i + d];
}

static int band_matvec(void) {
  int n = 3000;
  double *ab = malloc(sizeof(double) * n * WIDTH);
  double *x = malloc(sizeof(double) * n);
  double *y = malloc(sizeof(double) * n);
  for (int i = 0; i < n; i++) {
    x[i] = 2.0;
    y[i] = 1.0;
    for (int d = 0; d < WIDTH; d++)
      ab[i * WIDTH + d] = 0.5;
  }

  gbmv(n, ab, x, y);

  int wrong = 0;
  for (int i = HALF_BAND; i < n - HALF_BAND; i++)
    wrong += !(fabs(y[i] - (1.0 + WIDTH)) < 1e-12);
  printf("%d mismatches\n", wrong);
  free(ab);
  free(x);
  free(y);
  return wrong != 0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return gram_matrix(argc - 1, argv);
  case 1: return cross_section();
  case 2: return pi_series();
  case 3: return band_matvec();
  }
}
#endif
