// Regions that come from macros, and a directive whose clauses do.
#include <stdio.h>

#define PRAGMA(text) _Pragma(#text)
#define FORALL(i, n, ...) \
  PRAGMA(omp target teams distribute parallel for map(tofrom: __VA_ARGS__)) for (int i = 0; i < n; i++)
#define SUMMING(x) reduction(+: x) map(tofrom: x)

int main(void) {
  enum { N = 32 };
  long a[N] = {0}, b[N] = {0}, sum = 0;
  FORALL(i, N, a) a[i] = i * i;
  FORALL(i, N, a, b) b[i] = a[N - 1 - i] + 1;

  _Pragma("omp target parallel for map(tofrom: b)")
  for (int i = 0; i < N; i++)
    b[i] *= i;

#pragma omp target teams distribute parallel for SUMMING(sum) map(to: b)
  for (int i = 0; i < N; i++)
    sum += b[i];
  printf("%ld\n", sum);
}
