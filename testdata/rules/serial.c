#include <omp.h>

void faults(int n, double *x, double y[40][40]) {
// want serial-kernel -
#pragma omp target parallel for map(x[0:n])
  for (int i = 0; i < n; i++) x[i] += 1;
// want serial-kernel -
#pragma omp target teams map(x[0:n])
  for (int i = 0; i < n; i++) x[i] = 1;
// want serial-kernel -
#pragma omp target simd map(x[0:n])
  for (int i = 0; i < n; i++) x[i] += 1;
// want serial-kernel -
#pragma omp target teams distribute parallel for num_teams(1) map(x[0:n])
  for (int i = 0; i < n; i++) x[i] += 1;
// want serial-kernel -
#pragma omp target map(x[0:n])
  for (double *p = x; p != x + n; p++) *p += 1;
// want serial-kernel -
#pragma omp target map(y[0:8])
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) y[i][j] += 1;
}

void correct(int n, double *x) {
#pragma omp target map(x[0:n])
  for (int i = 0; i < 3; i++) x[i] += 1;
#pragma omp target map(x[0:n])
  for (int i = 1; i < n; i++) x[i] += x[i - 1];
#pragma omp target map(x[0:1])
  for (int i = 0; i < n; i++) x[0] = x[0] / 2 + 1;
#pragma omp target teams map(x[0:n])
  for (int i = omp_get_team_num(); i < n; i += omp_get_num_teams()) x[i] += 1;
#pragma omp target teams distribute map(x[0:n])
  for (int i = 0; i < n; i++) x[i] += 1;
#pragma omp target teams loop map(x[0:n])
  for (int i = 0; i < n; i++) x[i] += 1;
}
