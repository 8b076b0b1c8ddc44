// Inputs that are not simply mapped variables.
long host_length(void);
double *g;

void bounds(double *a, int lo, int hi) {
  int n = hi - lo + 424243;
#pragma omp target map(tofrom: a[lo:2 * n])
  a[0] = 1;
}

void same_address(double *p) {
  double *q = p;
#pragma omp target
  *p = *q + 1;
}

void called_bound(void) {
#pragma omp target map(from: g[0:host_length()])
  g[0] = 1;
}
