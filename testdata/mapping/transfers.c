// Copies that nobody needs.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void matvec(int n, const double *a, const double *x, double *y) {
// want transfer-in-loop a
#pragma omp target teams distribute parallel for map(to: a[0:n * n], x[0:n]) map(from: y[0:n])
  for (int i = 0; i < n; i++) {
    double dot = 0.0;
    for (int j = 0; j < n; j++)
      dot += a[i * n + j] * x[j];
    y[i] = dot;
  }
}

static int power_iteration(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 64;
  double *mat = malloc(n * n * sizeof *mat), *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  double lambda = 0.0;
  for (int i = 0; i < n * n; i++)
    mat[i] = 0.5;
  for (int i = 0; i < n; i++)
    x[i] = 1.0;
#ifdef MENDED
#pragma omp target data map(to: mat[0:n * n])
#endif
  for (int it = 0; it < 20; it++) {
    matvec(n, mat, x, y);
    lambda = y[0];
    for (int i = 0; i < n; i++)
      x[i] = y[i] / lambda;
  }
  free(mat);
  free(x);
  free(y);
  return lambda != 0.5 * n;
}

static int rk_scratch(void) {
  const int n = 4000;
  double *y = malloc(n * sizeof *y), *stage = malloc(n * sizeof *stage);
  for (int i = 0; i < n; i++)
    y[i] = 16.0;
#ifdef MENDED
#pragma omp target data map(tofrom: y[0:n]) map(alloc: stage[0:n])
#else
// want redundant-transfer stage
#pragma omp target data map(tofrom: y[0:n]) map(from: stage[0:n])
#endif
  for (int t = 0; t < 2; t++) {
#pragma omp target teams distribute parallel for map(tofrom: y[0:n], stage[0:n])
    for (int i = 0; i < n; i++)
      stage[i] = 0.5 * y[i];
#pragma omp target teams distribute parallel for map(tofrom: y[0:n], stage[0:n])
    for (int i = 0; i < n; i++)
      y[i] -= stage[i];
  }
  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += y[i] != 4.0;
  free(y);
  free(stage);
  return wrong != 0;
}

static void warm_layer(int n, double *temperature) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    temperature[i] += 1.0;
}

static int idle_field(void) {
  const int n = 3000;
  double *temperature = calloc(n, sizeof(double)), *salinity = calloc(n, sizeof(double));
#ifdef MENDED
#pragma omp target data map(tofrom: temperature[0:n])
#else
// want unused-map salinity
#pragma omp target data map(tofrom: temperature[0:n]) map(to: salinity[0:n])
#endif
  warm_layer(n, temperature);
  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += temperature[i] + salinity[i] != 1.0;
  free(temperature);
  free(salinity);
  return wrong != 0;
}

static int logistic_growth(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 2048;
  int generations = 150;
  double *pop = malloc(n * sizeof(double));
  for (int i = 0; i < n; i++)
    pop[i] = 0.1;

#ifdef MENDED
#pragma omp target data map(tofrom: pop[0:n])
#endif
  for (int g = 0; g < generations; g++) {
// want transfer-in-loop pop
#pragma omp target teams distribute parallel for map(tofrom: pop[0:n])
    for (int i = 0; i < n; i++) {
      double r = 1.5 + (double)i / n;
      pop[i] = r * pop[i] * (1.0 - pop[i]);
    }
  }

  int wrong = 0;
  for (int i = 0; i < n; i++) {
    double r = 1.5 + (double)i / n;
    wrong += !(fabs(pop[i] - (1.0 - 1.0 / r)) < 1e-9);
  }
  printf("%d mismatches\n", wrong);
  free(pop);
  return wrong != 0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return power_iteration(argc - 1, argv);
  case 1: return rk_scratch();
  case 2: return idle_field();
  case 3: return logistic_growth(argc - 1, argv);
  }
}
#endif
