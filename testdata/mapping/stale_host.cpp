// Host reads of values that only the device holds.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <vector>

class Lattice {
public:
  explicit Lattice(int sites) : sites_(sites), spin_(new int[sites]) {
    std::fill(spin_, spin_ + sites_, 1);
#pragma omp target enter data map(to: spin_[0:sites_])
  }
  Lattice(const Lattice &) = delete;
  ~Lattice() {
#pragma omp target exit data map(delete: spin_[0:sites_])
    delete[] spin_;
  }
  void flip() {
    int *s = spin_;
    const int n = sites_;
// want stale-host-read s
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      s[i] = -s[i];
    dirty_ = true;
  }
  int magnetisation() {
#ifdef MENDED
    if (dirty_) {
#pragma omp target update from(spin_[0:sites_])
    }
#endif
    dirty_ = false;
    return std::accumulate(spin_, spin_ + sites_, 0);
  }

private:
  int sites_;
  int *spin_;
  bool dirty_ = false;
};

static int spin_lattice() {
  Lattice lattice(1024);
  const int before = lattice.magnetisation();
  lattice.flip();
  return before + lattice.magnetisation() != 0;
}

struct Stage {
  virtual ~Stage() = default;
  virtual void apply(float *samples, int count) const = 0;
};

struct Gain : Stage {
  float factor;
  explicit Gain(float f) : factor(f) {}
  void apply(float *samples, int count) const override {
    const float g = factor;
#pragma omp target teams distribute parallel for map(tofrom: samples[0:count])
    for (int i = 0; i < count; i++)
      samples[i] *= g;
  }
};

static int gain_stage() {
  std::vector<float> signal(4096, 1.5f);
  std::unique_ptr<Stage> stage = std::make_unique<Gain>(2.0f);
  float *s = signal.data();
  const int count = static_cast<int>(signal.size());
#pragma omp target enter data map(to: s[0:count])
  stage->apply(s, count);
#ifdef MENDED
#pragma omp target exit data map(from: s[0:count])
#else
// want stale-host-read s
#pragma omp target exit data map(release: s[0:count])
#endif
  int wrong = 0;
  for (float sample : signal)
    wrong += sample != 3.0f;
  return wrong != 0;
}

template <class Body> void for_cells(int cells, Body body) {
#pragma omp target teams distribute parallel for
  for (int c = 0; c < cells; c++)
    body(c);
}

static int ideal_gas() {
  const int cells = 1500;
  std::vector<double> density(cells, 2.0), pressure(cells);
  double *rho = density.data(), *p = pressure.data();
#ifdef MENDED
#pragma omp target data map(to: rho[0:cells]) map(from: p[0:cells])
#else
// want stale-host-read p
#pragma omp target data map(to: rho[0:cells]) map(alloc: p[0:cells])
#endif
  for_cells(cells, [=](int c) { p[c] = 0.5 * rho[c]; });
  return pressure[0] != 1.0 || pressure[cells - 1] != 1.0;
}

template <typename T> class Field {
public:
  Field(int n, T init) : n_(n), data_(new T[n]) {
    for (int i = 0; i < n; ++i)
      data_[i] = init;
#pragma omp target enter data map(to: data_[0:n_])
  }
  ~Field() {
#pragma omp target exit data map(release: data_[0:n_])
    delete[] data_;
  }
  Field(const Field &) = delete;
  Field &operator=(const Field &) = delete;

  void axpy(T a, const Field &other) {
    T *y = data_;
    const T *x = other.data_;
    const int n = n_;
// want stale-host-read y
#pragma omp target teams distribute parallel for map(to: x[0:n]) map(tofrom: y[0:n])
    for (int i = 0; i < n; ++i)
      y[i] += a * x[i];
  }

  T mean() const {
#ifdef MENDED
#pragma omp target update from(data_[0:n_])
#endif
    T s = 0;
    for (int i = 0; i < n_; ++i)
      s += data_[i];
    return s / n_;
  }

private:
  int n_;
  T *data_;
};

static int field_axpy() {
  Field<double> pressure(512, 1.0), source(512, 0.25);
  for (int it = 0; it < 4; ++it)
    pressure.axpy(2.0, source);
  double m = pressure.mean();
  std::printf("mean pressure %g\n", m);
  return std::fabs(m - 3.0) < 1e-12 ? 0 : 1;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (std::atoi(*++argv)) {
  case 0: return spin_lattice();
  case 1: return gain_stage();
  case 2: return ideal_gas();
  case 3: return field_axpy();
  }
}
#endif
