// Heat flow along a rod.
#include <stdio.h>

enum { N = 1000 };

int main(void) {
  double u[N], next[N];
  for (int i = 0; i < N; i++)
    u[i] = i < N / 2 ? 100 : 0;

#pragma omp target data map(to: u) map(alloc: next)
  for (int step = 0; step < 500; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 1; i < N - 1; i++)
      next[i] = 0.5 * (u[i - 1] + u[i + 1]);
#pragma omp target teams distribute parallel for
    for (int i = 1; i < N - 1; i++)
      u[i] = next[i];
  }

  printf("%g degrees in the middle\n", u[N / 2]);
}
