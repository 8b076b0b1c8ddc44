// A function that no file defines may map, update or fill what it is given.
#include <stdlib.h>

void runtime_adopt(double *x, int n);
void runtime_fetch(double *x, int n);
void runtime_release(double *x, int n);
void vendor_fill(double *device_data, int n);
double *runtime_allocate(int n);

static double mapped_elsewhere(int n) {
  double *x = calloc(n, sizeof *x);
  runtime_adopt(x, n);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    x[i] += 1.0;
  runtime_fetch(x, n);
  const double first = x[0];
  runtime_release(x, n);
  free(x);
  return first;
}

static double filled_elsewhere(int n) {
  double *x = malloc(n * sizeof *x), sum = 0.0;
#pragma omp target data map(alloc: x[0:n])
  {
#pragma omp target data use_device_ptr(x)
    vendor_fill(x, n);
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < n; i++)
      sum += x[i];
  }
  free(x);
  return sum;
}

static double allocated_elsewhere(int n) {
  double *x = runtime_allocate(n);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    x[i] = i;
  return x[n - 1];
}

int main(void) { return mapped_elsewhere(300) + filled_elsewhere(300) + allocated_elsewhere(300) < 0.0; }
