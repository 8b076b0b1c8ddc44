#include <algorithm>
#include <cstdio>

#define OFFLOAD _Pragma("omp target teams distribute parallel for")

double accumulated(int n, const double *x) {
  double s = 0;
// want lost-scalar-write s
#pragma omp target teams distribute parallel for map(to: x[0:n])
  for (int i = 0; i < n; i++) s += x[i];
  return s;
}

double resident(int n, const double *x) {
  double m = 0;
#pragma omp target data map(to: x[0:n]) map(m)
  {
    // want lost-scalar-write m
    OFFLOAD
    for (int i = 0; i < n; i++) m = std::max(m, x[i]);
  }
  return m;
}

int position(int n, const double *x) {
  int at = -1;
  double best = 0;
// want lost-scalar-write at
#pragma omp target map(to: x[0:8])
  for (int i = 0; i < 8; i++)
    if (x[i] > best) best = x[i], at = i;
  return at;
}

void reference(double &out, const double *x) {
// want lost-scalar-write out
#pragma omp target map(to: x[0:1]) nowait
  out = x[0];
#pragma omp taskwait
}

template <class T> T generic(const T *x) {
  T first{};
// want lost-scalar-write first
#pragma omp target map(to: x[0:1])
  first = x[0];
  return first;
}
template int generic(const int *);
template float generic(const float *);

// The rest is correct.

int counted_down(int n, double *x) {
#pragma omp target map(x[0:4])
  while (n--) x[n % 4] = 0;
  return n;
}

int asked_for(int a, int b) {
#pragma omp target firstprivate(a)
  a = 1;
#pragma omp target defaultmap(firstprivate: scalar)
  b = 1;
#pragma omp target defaultmap(tofrom: scalar)
  b += 1;
  return a + b;
}

int overwritten(int steps, bool offload) {
  int t = 0;
  for (int s = 0; s < steps; s++) {
#pragma omp target if(offload)
    t += 1;
  }
  t = 2;
  return t;
}

int printed() {
  int t = 0;
#pragma omp target
  {
    t = 3;
    std::printf("%d\n", t);
  }
  return t;
}

struct Counter {
  int total = 0;
  int bump() {
#pragma omp target
    total++;
    return total;
  }
};
int member() { return Counter().bump(); }
