void scale(float *a, long n, float s) {
  s = s * s;
#pragma omp target map(tofrom: a[0:n])
  a[0] = s * a[0];
}
