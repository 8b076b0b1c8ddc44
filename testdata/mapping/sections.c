// Sections that are too short, too long or in pieces.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int byte_length(int argc, char **argv) {
  size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
  size_t bytes = count * sizeof(float);
  float *pixels = malloc(bytes), brightest = 0.0f;
  for (size_t i = 0; i < count; i++)
    pixels[i] = i;
#ifdef MENDED
#pragma omp target teams distribute parallel for reduction(max: brightest) map(to: pixels[0:bytes / sizeof(float)])
#else
// want section-bounds pixels
#pragma omp target teams distribute parallel for reduction(max: brightest) map(to: pixels[0:bytes])
#endif
  for (size_t i = 0; i < count; i++)
    brightest = pixels[i] > brightest ? pixels[i] : brightest;
  free(pixels);
  return brightest != count - 1;
}

static double slab_sum(const double *level, int lo, int hi) {
  double sum = 0.0;
#ifdef MENDED
#pragma omp target teams distribute parallel for reduction(+: sum) map(to: level[lo:hi - lo])
#else
// want section-bounds level
#pragma omp target teams distribute parallel for reduction(+: sum) map(to: level[lo:hi])
#endif
  for (int k = lo; k < hi; k++)
    sum += level[k];
  return sum;
}

static int slab_range(void) {
  double *level = malloc(1200 * sizeof *level);
  for (int k = 0; k < 1200; k++)
    level[k] = 1.0;
  double lower = slab_sum(level, 0, 700), upper = slab_sum(level, 700, 1200);
  free(level);
  return lower + upper != 1200.0;
}

static void recentre(int atoms, double *xyz, double shift) {
#ifdef MENDED
#pragma omp target teams distribute parallel for map(xyz[0:3 * atoms])
#else
// want section-bounds xyz
#pragma omp target teams distribute parallel for map(xyz[0:atoms])
#endif
  for (int a = 0; a < atoms; a++)
    for (int d = 0; d < 3; d++)
      xyz[3 * a + d] -= shift;
}

static int xyz_coords(int argc, char **argv) {
  int atoms = argc > 1 ? atoi(argv[1]) : 150;
  double *xyz = calloc(atoms, 3 * sizeof(double));
  recentre(atoms, xyz, 2.0);
  int wrong = xyz[3 * atoms - 1] != -2.0;
  free(xyz);
  return wrong;
}

static int pool_halves(void) {
  const int n = 256;
  double *pool = malloc(2 * n * sizeof *pool), *re = pool, *im = pool + n, norm = 0.0;
  for (int i = 0; i < n; i++) {
    re[i] = 3.0;
    im[i] = 4.0;
  }
#ifdef MENDED
#pragma omp target data map(to: pool[0:2 * n])
#endif
#pragma omp target data map(to: re[0:n])
#pragma omp target data map(to: im[0:n])
  {
// want section-overlap pool
#pragma omp target teams distribute parallel for reduction(+: norm)
    for (int i = 0; i < 2 * n; i++)
      norm += pool[i] * pool[i];
  }
  free(pool);
  return !(norm == 25.0 * n);
}

static void spmv(int n, int nnz, const int *rowptr, const int *col,
                 const double *val, const double *x, double *y) {
#ifdef MENDED
#pragma omp target teams distribute parallel for map(to: rowptr[0:n + 1], col[0:nnz], val[0:nnz], x[0:n]) map(from: y[0:n])
#else
// want section-bounds rowptr
#pragma omp target teams distribute parallel for map(to: rowptr[0:n], col[0:nnz], val[0:nnz], x[0:n]) map(from: y[0:n])
#endif
  for (int i = 0; i < n; i++) {
    double s = 0.0;
    for (int k = rowptr[i]; k < rowptr[i + 1]; k++)
      s += val[k] * x[col[k]];
    y[i] = s;
  }
}

static int spmv_csr(void) {
  int n = 201, nnz = 0;
  int *rowptr = malloc((n + 1) * sizeof(int));
  int *col = malloc(3 * n * sizeof(int));
  double *val = malloc(3 * n * sizeof(double));
  double *x = malloc(n * sizeof(double)), *y = malloc(n * sizeof(double));
  for (int i = 0; i < n; i++) {
    rowptr[i] = nnz;
    for (int j = i - 1; j <= i + 1; j++)
      if (j >= 0 && j < n) {
        col[nnz] = j;
        val[nnz++] = j == i ? 2.0 : -1.0;
      }
    x[i] = 1.0;
  }
  rowptr[n] = nnz;

  spmv(n, nnz, rowptr, col, val, x, y);

  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += !(fabs(y[i] - (i == 0 || i == n - 1)) < 1e-12);
  printf("%d mismatches\n", wrong);
  free(rowptr), free(col), free(val), free(x), free(y);
  return wrong != 0;
}

enum { GHOST = 1 };

static double interior_sum(const double *phi, int n) {
  double s = 0.0;
#pragma omp target teams distribute parallel for reduction(+: s) map(to: phi[GHOST:n])
  for (int i = GHOST; i < n + GHOST; i++)
    s += phi[i];
  return s;
}

static void smooth(const double *phi, double *out, int n) {
// want section-overlap phi
#pragma omp target teams distribute parallel for map(to: phi[0:n + 2 * GHOST]) map(from: out[0:n])
  for (int i = 0; i < n; i++)
    out[i] = 0.25 * phi[i] + 0.5 * phi[i + 1] + 0.25 * phi[i + 2];
}

static int halo_smooth(void) {
  int n = 128;
  double *phi = malloc((n + 2 * GHOST) * sizeof(double));
  double *out = malloc(n * sizeof(double));
  for (int i = 0; i < n + 2 * GHOST; i++)
    phi[i] = i;

  double before, after = 0.0;
#ifdef MENDED
#pragma omp target data map(to: phi[0:n + 2 * GHOST])
#else
#pragma omp target data map(to: phi[GHOST:n])
#endif
  {
    before = interior_sum(phi, n);
    smooth(phi, out, n);
  }

  for (int i = 0; i < n; i++)
    after += out[i];
  printf("mass %g -> %g\n", before, after);
  free(phi);
  free(out);
  return fabs(before - after) < 1e-9 ? 0 : 1;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return byte_length(argc - 1, argv);
  case 1: return slab_range();
  case 2: return xyz_coords(argc - 1, argv);
  case 3: return pool_halves();
  case 4: return spmv_csr();
  case 5: return halo_smooth();
  }
}
#endif
