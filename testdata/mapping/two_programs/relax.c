// Two programs call this, and only one of them maps u.
#include "relax.h"

void relax(int n, double *u) {
// want unmapped-pointer u
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    u[i] = 0.5 * (u[i] + 1.0);
}
