// Correct uses of device memory that no map fills.
#include <omp.h>
#include <stdlib.h>

static int scratch_by_permutation(void) {
  enum { KEYS = 512 };
  int order[KEYS], sorted[KEYS], sum = 0;
  for (int i = 0; i < KEYS; i++)
    order[i] = i * 5 % KEYS;
#pragma omp target data map(to: order) map(alloc: sorted)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < KEYS; i++)
      sorted[order[i]] = 1;
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < KEYS; i++)
      sum += sorted[i];
  }
  return sum != KEYS;
}

static void axpby(int n, double a, const double *x, double b, double *y) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    y[i] = b == 0.0 ? a * x[i] : a * x[i] + b * y[i];
}

static int beta_is_zero(void) {
  double x[200], y[200];
  int wrong = 0;
  for (int i = 0; i < 200; i++)
    x[i] = 1.0;
#pragma omp target data map(to: x) map(from: y)
  {
    axpby(200, 2.0, x, 0.0, y);
    axpby(200, 1.0, x, 3.0, y);
  }
  for (int i = 0; i < 200; i++)
    wrong += y[i] != 7.0;
  return wrong != 0;
}

static int first_step_sets(int argc, char **argv) {
  const int n = 320, steps = argc > 1 ? atoi(argv[1]) : 4;
  double *y = calloc(n, sizeof *y), *last = malloc(n * sizeof *last);
#pragma omp target data map(tofrom: y[0:n]) map(alloc: last[0:n])
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) {
      if (t > 0)
        y[i] += last[i];
      last[i] = 1.0;
    }
  }
  int wrong = y[0] != steps - 1.0;
  free(y);
  free(last);
  return wrong;
}

static int column_recurrence(void) {
  enum { COLUMNS = 64, LEVELS = 40 };
  double weight[COLUMNS][LEVELS], surface[COLUMNS];
#pragma omp target teams distribute parallel for map(alloc: weight) map(from: surface)
  for (int c = 0; c < COLUMNS; c++) {
    weight[c][0] = 1.0;
    for (int k = 1; k < LEVELS; k++)
      weight[c][k] = weight[c][k - 1] + 1.0;
    surface[c] = weight[c][LEVELS - 1];
  }
  int wrong = 0;
  for (int c = 0; c < COLUMNS; c++)
    wrong += surface[c] != LEVELS;
  return wrong != 0;
}

static int filled_by_memcpy(void) {
  const int device = omp_get_default_device(), host = omp_get_initial_device();
  double source[150], work[150], sum = 0.0;
  for (int i = 0; i < 150; i++)
    source[i] = 2.0;
#pragma omp target data map(alloc: work)
  {
    omp_target_memcpy(omp_get_mapped_ptr(work, device), source, sizeof source, 0, 0, device, host);
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < 150; i++)
      sum += work[i];
  }
  return sum != 300.0;
}

static int associated_storage(void) {
  const int n = 220, device = omp_get_default_device();
  double *x = malloc(n * sizeof *x);
  void *storage = omp_target_alloc(n * sizeof *x, device);
  omp_target_associate_ptr(x, storage, n * sizeof *x, 0, device);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    x[i] = i;
#pragma omp target update from(x[0:n])
  int wrong = x[0] != 0.0 || x[n - 1] != n - 1;
  omp_target_disassociate_ptr(x, device);
  omp_target_free(storage, device);
  free(x);
  return wrong;
}

static double weighted(int n, const double *x, const double *w, int use_weights) {
  double sum = 0.0;
#pragma omp target teams distribute parallel for reduction(+: sum) map(to: x[0:n])
  for (int i = 0; i < n; i++)
    sum += use_weights ? w[i] * x[i] : x[i];
  return sum;
}

static int null_when_unused(void) {
  double x[90], w[90] = {0};
  for (int i = 0; i < 90; i++)
    x[i] = 1.0;
  return weighted(90, x, w, 0) != 90.0;
}

int main(int argc, char **argv) {
  int failures = 0;
  failures += scratch_by_permutation();
  failures += beta_is_zero();
  failures += first_step_sets(argc, argv);
  failures += column_recurrence();
  failures += filled_by_memcpy();
  failures += associated_storage();
  failures += null_when_unused();

  // This finding shows that the analysis got through all of the above.
  double idle[100] = {0};
// want unused-map idle
#pragma omp target enter data map(to: idle)
#pragma omp target exit data map(release: idle)
  return failures;
}
