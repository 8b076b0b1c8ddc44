// Lambdas are passed to a kernel, hold one, and are made inside one.
#include <cstdio>

template <class Body> void fill(int *out, int n, Body body) {
#pragma omp target teams distribute parallel for map(from: out[0:n]) firstprivate(body)
  for (int i = 0; i < n; i++)
    out[i] = body(i);
}

// Inline, because clang gives other functions' lambdas a $ in their names, and
// its CPU offload device then fails to find their kernels.
inline void run() {
  int odd[8], square[8], offset = 1;
  fill(odd, 8, [=](int i) { return 2 * i + offset; });
  fill(square, 8, [](int i) { return i * i; });

  auto dot = [](const int *a, const int *b, int n) {
    int sum = 0;
#pragma omp target parallel for reduction(+: sum) map(tofrom: sum) map(to: a[0:n], b[0:n])
    for (int i = 0; i < n; i++)
      sum += [&] { return a[i] * b[i]; }();
    return sum;
  };
  std::printf("%d\n", dot(odd, square, 8));
}

int main() { run(); }
