// Two kernels talk through declare target globals, and share a function.
#include <stdio.h>

enum { N = 8 };

#pragma omp begin declare target
int table[N];
static int calls;
const int weights[N] = {3, 1, 4, 1, 5, 9, 2, 6};

int weigh(int i) {
  calls++;
  return weights[i] * (i + 1);
}
#pragma omp end declare target

int linked[N];
#pragma omp declare target link(linked)

int main(void) {
  for (int i = 0; i < N; i++)
    linked[i] = 100 * i;

#pragma omp target map(to: linked)
  for (int i = 0; i < N; i++)
    table[i] = weigh(i) + linked[i];

  int total = 0, seen = 0;
#pragma omp target map(tofrom: total, seen) map(to: linked)
  {
    for (int i = 0; i < N; i++)
      total += table[i] + weigh(i) - linked[i];
    seen = calls;
  }

#pragma omp target update from(table)
  printf("%d %d %d\n", total, seen, table[N - 1]);
  return seen != 2 * N;
}
