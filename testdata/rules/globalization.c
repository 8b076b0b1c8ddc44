#include <omp.h>

#pragma omp declare target
void elsewhere(double *p);
double *kept;
static void keep(double *p) { kept = p; }
static void fill(double *p) { p[0] = p[1] = 1; }
static void forward(double *p) { elsewhere(p); }
#pragma omp end declare target

#define TWO_LOCALS double calm[2], wild[2];

static double locals(void) {
  // want globalization stored
  double stored[3] = {0};
  // want globalization passed1
  double passed1[5] = {0};
  double stack[2];
  // want globalization wild
  TWO_LOCALS
  keep(stored);
  forward(passed1);
  fill(stack);
  fill(calm);
  elsewhere(wild);
  return stack[0] + calm[1];
}

void heap(int n, double *x) {
#pragma omp target teams distribute parallel for map(from: x[0:n])
  for (int i = 0; i < n; i++) x[i] = locals();
}

void shared(int n, double *x) {
#pragma omp target teams distribute map(from: x[0:n * n])
  for (int i = 0; i < n; i++) {
    // want globalization row
    double row = i;
#pragma omp parallel for firstprivate(i, n, x)
    for (int j = 0; j < n; j++) x[i * n + j] = row;
  }
}

void generic(int n, double *x) {
// want generic-kernel -
#pragma omp target teams distribute map(x[0:n * n])
  for (int i = 0; i < n; i++) {
    elsewhere(x);
#pragma omp parallel for firstprivate(i, n, x)
    for (int j = 0; j < n; j++) x[i * n + j] = 0;
  }
}
