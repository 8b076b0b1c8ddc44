// One directive gives a kernel for each instantiation, overload and member function.
#include <cstdio>

namespace blas {
template <class T, int Step> T strided_sum(const T *x, int n) {
  T sum = 0;
#pragma omp target teams distribute parallel for reduction(+: sum) map(to: x[0:n])
  for (int i = 0; i < n; i += Step)
    sum += x[i];
  return sum;
}

template <class T> struct Vector {
  T v[16];
  void operator*=(T by) {
#pragma omp target teams distribute parallel for map(tofrom: this->v[:16])
    for (int i = 0; i < 16; i++)
      v[i] *= by;
  }
};
} // namespace blas

int main() {
  blas::Vector<int> a;
  blas::Vector<double> b;
  for (int i = 0; i < 16; i++)
    b.v[i] = a.v[i] = i;
  a *= 3;
  b *= 0.5;
  std::printf("%d %d %g\n", blas::strided_sum<int, 1>(a.v, 16), blas::strided_sum<int, 2>(a.v, 16),
              blas::strided_sum<double, 1>(b.v, 16));
}
