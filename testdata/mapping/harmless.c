// A correct program whose findings are advice, and copies too small to mention.
#include <stdlib.h>

static int update_of_unmapped_data(void) {
  double x[300] = {0};
// want not-present x
#pragma omp target update to(x)
#pragma omp target teams distribute parallel for map(tofrom: x)
  for (int i = 0; i < 300; i++)
    x[i] += 1.0;
  return x[0] != 1.0;
}

static int small_copies_in_a_loop(void) {
  double stencil[3] = {1.0, -2.0, 1.0};
  double sum = 0.0;
  for (int t = 0; t < 10; t++) {
#pragma omp target teams distribute parallel for map(tofrom: stencil) reduction(+: sum)
    for (int i = 0; i < 300; i++)
      sum += stencil[i % 3];
  }
  return sum != 0.0;
}

static int mapped_until_the_end(void) {
  double *table = calloc(300, sizeof *table), sum = 0.0;
// want leaked-mapping table
#pragma omp target enter data map(to: table[0:300])
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 300; i++)
    sum += table[i];
  return sum != 0.0;
}

int main(void) { return update_of_unmapped_data() + small_copies_in_a_loop() + mapped_until_the_end(); }
