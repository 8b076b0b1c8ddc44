// Heat flow along a rod. It compiles without a warning, and has three faults.
#include <math.h>
#include <stdio.h>

enum { N = 1000 };

static double relax(int n, const double *u, const double *source, double *next) {
  double change = 0;
#pragma omp target teams distribute parallel for \
    map(to: u[0:n], source[0:n]) map(tofrom: next[0:n])
  for (int i = 1; i < n - 1; i++) {
    next[i] = 0.5 * (u[i - 1] + u[i + 1]);
    change += fabs(next[i] - u[i]);
  }
  return change;
}

static void advance(int n, double *u, const double *next) {
#pragma omp target map(tofrom: u[0:n]) map(to: next[0:n])
  for (int i = 1; i < n - 1; i++)
    u[i] = next[i];
}

int main(void) {
  static double u[N] = {100}, source[N], next[N];
  double change = relax(N, u, source, next);
  advance(N, u, next);
  printf("the first step changed the rod by %g degrees\n", change);
}
