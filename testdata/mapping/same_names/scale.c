// Each program defines its own acquire and release, and both are correct.
void scale(int n, double *u) {
#pragma omp target teams distribute parallel for map(tofrom: u[0:n])
  for (int i = 0; i < n; i++)
    u[i] *= 2.0;
}
