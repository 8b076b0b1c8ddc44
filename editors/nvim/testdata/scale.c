#include <stdio.h>

int main(void) {
  double x[1000] = {0};
#pragma omp target teams distribute parallel for map(to: x)
  for (int i = 0; i < 1000; i++)
    x[i] += i;
  printf("%f\n", x[9]);
}
