// Mappings that start or end at the wrong time.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void mesh_enter(double *mesh, int n) {
#pragma omp target enter data map(to: mesh[0:n])
}

static void mesh_leave(double *mesh, int n) {
#ifdef MENDED
#pragma omp target exit data map(release: mesh[0:n])
#else
#pragma omp target exit data map(delete: mesh[0:n])
#endif
}

static double extent(const double *x, int n) {
  double far = 0.0;
// want not-present x
#pragma omp target teams distribute parallel for reduction(max: far) map(present, to: x[0:n])
  for (int i = 0; i < n; i++)
    far = fmax(far, x[i]);
  return far;
}

static int early_teardown(void) {
  double mesh[450];
  for (int i = 0; i < 450; i++)
    mesh[i] = i;
  mesh_enter(mesh, 450);
  mesh_enter(mesh, 450);
  double inner = extent(mesh, 100);
  mesh_leave(mesh, 450);
  double outer = extent(mesh, 450);
  mesh_leave(mesh, 450);
  return outer - inner != 350.0;
}

static void device_axpy(int n, double a, const double *x, double *y) {
#pragma omp target teams distribute parallel for is_device_ptr(x, y)
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

static int blas_handoff(void) {
  const int n = 777;
  double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  for (int i = 0; i < n; i++)
    x[i] = y[i] = 1.0;
#ifdef MENDED
#pragma omp target data map(to: x[0:n]) map(tofrom: y[0:n])
#else
#pragma omp target data map(to: x[0:n])
#endif
  {
// want not-present y
#pragma omp target data use_device_ptr(x, y)
    device_axpy(n, 2.0, x, y);
  }
  int wrong = y[0] != 3.0 || y[n - 1] != 3.0;
  free(x);
  free(y);
  return wrong;
}

static double smoothed_peak(const double *trace, int n) {
  double work[512], peak = 0.0;
// want leaked-mapping work
#pragma omp target enter data map(alloc: work)
#pragma omp target teams distribute parallel for map(to: trace[0:n])
  for (int i = 0; i < n - 1; i++)
    work[i] = 0.5 * (trace[i] + trace[i + 1]);
#pragma omp target teams distribute parallel for reduction(max: peak)
  for (int i = 0; i < n - 1; i++)
    peak = fmax(peak, work[i]);
#ifndef MENDED
  if (peak > 100.0)
    return 100.0;
#endif
#pragma omp target exit data map(release: work)
#ifdef MENDED
  if (peak > 100.0)
    return 100.0;
#endif
  return peak;
}

static int stack_scratch(void) {
  double trace[512];
  for (int i = 0; i < 512; i++)
    trace[i] = i;
  return smoothed_peak(trace, 512) != 100.0;
}

static double restrict_all(const double *fine, int n) {
  if (n <= 64) {
    double sum = 0.0;
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < n; i++)
      sum += fine[i];
    return sum;
  }
  const int half = n / 2;
  double *coarse = malloc(half * sizeof *coarse);
// want leaked-mapping coarse
#pragma omp target enter data map(alloc: coarse[0:half])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < half; i++)
    coarse[i] = fine[2 * i] + fine[2 * i + 1];
  double sum = restrict_all(coarse, half);
#ifdef MENDED
#pragma omp target exit data map(release: coarse[0:half])
#endif
  free(coarse);
  return sum;
}

static int multigrid_levels(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1024;
  double *residual = malloc(n * sizeof *residual), sum;
  for (int i = 0; i < n; i++)
    residual[i] = 1.0;
#pragma omp target data map(to: residual[0:n])
  sum = restrict_all(residual, n);
  free(residual);
  return sum != n;
}

#define KNOTS 32

static int opacity_table(void) {
  int n = 2000;
  double *value = malloc(KNOTS * sizeof(double));
  double *slope = malloc(KNOTS * sizeof(double));
  double *kappa = malloc(n * sizeof(double));
  const double dx = (double)KNOTS / n;

  for (int k = 0; k < KNOTS; k++)
    value[k] = 3.0 * k + 1.0;
  for (int k = 0; k < KNOTS; k++)
    slope[k] = k + 1 < KNOTS ? value[k + 1] - value[k] : slope[k - 1];

#ifdef MENDED
#pragma omp target enter data map(to: value[0:KNOTS]) map(alloc: slope[0:KNOTS])
#endif
// want not-present slope
#pragma omp target update to(slope[0:KNOTS])
#ifndef MENDED
#pragma omp target enter data map(to: value[0:KNOTS]) map(alloc: slope[0:KNOTS])
#endif

#pragma omp target teams distribute parallel for map(from: kappa[0:n])
  for (int i = 0; i < n; i++) {
    double x = i * dx;
    int k = (int)x;
    kappa[i] = value[k] + slope[k] * (x - k);
  }

#pragma omp target exit data map(delete: value[0:KNOTS], slope[0:KNOTS])

  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += !(fabs(kappa[i] - (3.0 * i * dx + 1.0)) < 1e-9);
  printf("%d mismatches\n", wrong);
  free(value);
  free(slope);
  free(kappa);
  return wrong != 0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return early_teardown();
  case 1: return blas_handoff();
  case 2: return stack_scratch();
  case 3: return multigrid_levels(argc - 1, argv);
  case 4: return opacity_table();
  }
}
#endif
