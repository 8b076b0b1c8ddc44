#include <omp.h>

void inner_counter(int n, int m, double *a) {
  int i, j;
// want missing-private j
#pragma omp target teams distribute parallel for map(a[0:n * m])
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) a[i * m + j] += 1;
}

void scratch_array(int n, double *a) {
  double work[4];
// want missing-private work
#pragma omp target teams distribute parallel for map(a[0:4 * n])
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 4; k++) work[k] = a[4 * i + k];
    for (int k = 0; k < 4; k++) a[4 * i + k] = work[3 - k];
  }
}

void row_sum(int n, int m, const double *a, double *y) {
  double s;
#pragma omp target map(to: a[0:n * m]) map(from: y[0:n])
// want missing-private s
#pragma omp teams distribute parallel for
  for (int i = 0; i < n; i++) {
    s = 0;
    for (int j = 0; j < m; j++) s += a[i * m + j];
    y[i] = s;
  }
}

void row_pointer(int n, int m, double *a) {
  double *row = a;
// want missing-private row
#pragma omp target teams distribute parallel for map(a[0:n * m])
  for (int i = 0; i < n; i++) {
    row = a + i * m;
    row[0] = 1;
  }
}

/* The rest is correct. */

void listed(int n, int m, double *a) {
  int i, j;
  double t = 0, u, work[2];
#pragma omp target teams distribute parallel for map(a[0:n * m]) private(j, u, work) \
    firstprivate(t)
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) {
      t = u = work[0] = a[i * m + j];
      a[i * m + j] = t * u * work[0];
    }
}

#define SCRATCH firstprivate(t)
#define NAMES t
#define OFFLOAD(clauses) _Pragma("omp target teams distribute parallel for firstprivate(t)")

void listed_by_macros(int n, double *a) {
  double t = 0;
#pragma omp target teams distribute parallel for SCRATCH
  for (int i = 0; i < n; i++) { t = a[i]; a[i] = t * t; }
#pragma omp target teams distribute parallel for firstprivate(NAMES)
  for (int i = 0; i < n; i++) { t = a[i]; a[i] = t * t; }
  OFFLOAD(none)
  for (int i = 0; i < n; i++) { t = a[i]; a[i] = t * t; }
}

void collapsed(int n, int m, double *a) {
  int i, j;
#pragma omp target teams distribute parallel for simd collapse(2) map(a[0:n * m])
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) a[i * m + j] = i + j;
}

void team_memory(int n, double *a) {
#pragma omp target teams distribute map(a[0:n * 8])
  for (int i = 0; i < n; i++) {
    double tile[8];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
    for (int k = 0; k < 8; k++) tile[k] = a[8 * i + k];
    for (int k = 0; k < 8; k++) a[8 * i + k] = tile[7 - k];
  }
}

void same_value(int n, double *a) {
  double half;
#pragma omp target teams distribute parallel for map(a[0:n])
  for (int i = 0; i < n; i++) {
    half = 0.5 * n;
    a[i] *= half;
  }
}
