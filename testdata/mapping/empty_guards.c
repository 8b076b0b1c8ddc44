// Routines that each guard against empty data, in their own words.
#include <stdio.h>
#include <stdlib.h>

static void fill(double *a, int n) {
  if (n != 0) {
    // want stale-host-read a
#pragma omp target teams distribute parallel for map(to : a[0 : n])
    for (int i = 0; i < n; i++) a[i] += i;
  }
}

static void show(const double *a, int n) {
  if (n > 0) printf("%g\n", a[0]);
}

static void step(double *c, int n) {
  if (n > 0) {
    // want stale-host-read c
#pragma omp target teams distribute parallel for map(to : c[0 : n])
    for (int i = 0; i < n; i++) c[i] += i;
  }
}

// Whether these two run together is not known.
static void scratch(double *b, int n, int mode) {
  if (mode % 2) {
#pragma omp target teams distribute parallel for map(to : b[0 : n])
    for (int i = 0; i < n; i++) b[i] += i;
  }
}

static void original(const double *b, int even) {
  if (even) printf("%g\n", b[0]);
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]);
  double *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b);
  fill(a, n);
  show(a, n);
  scratch(b, n, argc);
  original(b, !(argc & 1));
  double *c = calloc(n, sizeof *c);
  step(c, n);
  if (getenv("VERBOSE")) printf("%g\n", c[0]);
  free(c);
  free(a);
  free(b);
}
