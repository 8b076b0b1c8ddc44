// Sections that are too short, too long or in pieces.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

static int padded_grid(int argc, char **argv) {
  const int nx = argc > 1 ? std::atoi(argv[1]) : 30, ny = argc > 2 ? std::atoi(argv[2]) : 20;
  const int pitch = nx + 2;
  std::vector<double> height(pitch * (ny + 2), 3.0);
  const double *h = height.data();
  double total = 0.0;
#ifdef MENDED
#pragma omp target data map(to: h[0:pitch * (ny + 1)])
#else
// want section-bounds h
#pragma omp target data map(to: h[0:nx * ny])
#endif
#pragma omp target teams distribute parallel for collapse(2) reduction(+: total)
  for (int j = 1; j <= ny; j++)
    for (int i = 1; i <= nx; i++)
      total += h[j * pitch + i];
  return !(total == 3.0 * nx * ny);
}

struct Floats {
  std::vector<double> depth;
  int active;
  void sink() {
    double *z = depth.data();
    const int n = active;
// want section-overlap z
#pragma omp target teams distribute parallel for map(tofrom: z[:n])
    for (int i = 0; i < n; i++)
      z[i] += 1.0;
  }
};

static int active_set() {
  Floats floats{std::vector<double>(1000), 600};
  double *z = floats.depth.data();
#ifdef MENDED
  const int resident = static_cast<int>(floats.depth.size());
#else
  const int resident = floats.active;
#endif
#pragma omp target data map(tofrom: z[:resident])
  {
    floats.sink();
    floats.active += 200;
    floats.sink();
  }
  return z[0] != 2.0 || z[799] != 1.0;
}

template <typename T, int Rows, int Cols> void transpose(const T *in, T *out) {
#ifdef MENDED
#pragma omp target teams distribute parallel for collapse(2) map(to: in[0:Rows * Cols]) map(from: out[0:Rows * Cols])
#else
// want section-bounds in
#pragma omp target teams distribute parallel for collapse(2) map(to: in[0:Rows * Cols - 1]) map(from: out[0:Rows * Cols])
#endif
  for (int r = 0; r < Rows; ++r)
    for (int c = 0; c < Cols; ++c)
      out[c * Rows + r] = in[r * Cols + c];
}

static int grid_transpose() {
  constexpr int R = 30, C = 50;
  auto a = std::make_unique<long[]>(R * C);
  auto at = std::make_unique<long[]>(R * C);
  for (int i = 0; i < R * C; ++i)
    a[i] = 3 * i + 1;

  transpose<long, R, C>(a.get(), at.get());

  int wrong = 0;
  for (int r = 0; r < R; ++r)
    for (int c = 0; c < C; ++c)
      wrong += at[c * R + r] != a[r * C + c];
  std::printf("%d mismatches\n", wrong);
  return wrong != 0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (std::atoi(*++argv)) {
  case 0: return padded_grid(argc - 1, argv);
  case 1: return active_set();
  case 2: return grid_transpose();
  }
}
#endif
