#include <cstdio>

struct Body {
  double mass = 2, speeds[50] = {};
  void kick(double force) {
#pragma omp target teams distribute parallel for // explicit
    for (int i = 0; i < 50; i++)
      speeds[i] += force / mass;
  }
};

// The clause for step would depend on the instantiation.
template <class Step> void fill(double (&x)[50], int n, Step step) {
#pragma omp target // explicit
  for (int i = 0; i < n; i++)
    x[i] += i * double(step);
}

struct Half {
  double whole = 1;
  operator double() const { return whole / 2; }
};

int main() {
  Body body;
  body.kick(3);
  fill(body.speeds, 50, 2);
  fill(body.speeds, 50, Half{});
  std::printf("%g\n", body.speeds[9]);
}
