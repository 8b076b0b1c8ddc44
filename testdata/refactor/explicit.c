#include <stdio.h>

struct box { double low, high; };
static double table[100];

int main(void) {
  int n = 100, last = 0;
  double x[100], scale = 2, sum = 0, *p = x;
  const double weights[2] = {1, 2};
  struct box box = {1, 3};
#pragma omp target teams distribute parallel for // explicit
  for (int i = 0; i < n; i++)
    table[i] = x[i] = scale * i * weights[i % 2] + box.low;

  // A pointer stays implicit.
#pragma omp target data map(x)
#pragma omp target teams distribute parallel for reduction(+: sum) // explicit
  for (int i = 0; i < n; i++)
    sum += p[i];

  // OpenMP has the threads share last, which firstprivate would change.
#pragma omp target parallel num_threads(1) // explicit
  {
#pragma omp single
    last = n - 1;
#pragma omp single
    x[0] = last;
  }

#pragma omp target data map(table[0:50])
#pragma omp target // explicit: only a part of table
  table[1]++;
  printf("%g %g %g\n", sum, x[0], table[1]);
}
