// Kernel reads of values that only the host holds.
#include <cmath>
#include <cstdio>
#include <cstddef>
#include <cstdlib>
#include <vector>

class DeviceScope {
public:
  DeviceScope(double *first, std::size_t size) : first_(first), size_(size) {
#pragma omp target enter data map(to: first[0:size])
  }
  ~DeviceScope() {
#pragma omp target exit data map(release: first_[0:size_])
  }
  void push() const {
#pragma omp target update to(first_[0:size_])
  }

private:
  double *first_;
  std::size_t size_;
};

static double bending_moment(const std::vector<double> &forces) {
  const double *f = forces.data();
  const std::size_t n = forces.size();
  double moment = 0.0;
// want stale-device-read f
#pragma omp target teams distribute parallel for reduction(+: moment)
  for (std::size_t i = 0; i < n; i++)
    moment += f[i] * i;
  return moment;
}

static int beam_load() {
  std::vector<double> load(600, 0.0);
  DeviceScope scope(load.data(), load.size());
  const double unloaded = bending_moment(load);
  load[100] = 3.0;
#ifdef MENDED
  scope.push();
#endif
  return bending_moment(load) - unloaded != 300.0;
}

template <class T> struct Mirror {
  explicit Mirror(int n) : size(n), data(new T[n]) {
#pragma omp target enter data map(alloc: data[0:size])
  }
  ~Mirror() {
#pragma omp target exit data map(delete: data[0:size])
    delete[] data;
  }
  void upload() {
#pragma omp target update to(data[0:size])
  }
  T &operator[](int i) { return data[i]; }
  int size;
  T *data;
};

static int charge_cloud() {
  Mirror<double> charge(750);
  for (int i = 0; i < charge.size; i++)
    charge[i] = 2.0;
#ifdef MENDED
  charge.upload();
#endif
  const double *q = charge.data;
  const int n = charge.size;
  double net = 0.0;
// want stale-device-read q
#pragma omp target teams distribute parallel for reduction(+: net)
  for (int i = 0; i < n; i++)
    net += q[i];
  return !(net == 1500.0);
}

class Springs {
public:
  static constexpr int kCount = 128;

  explicit Springs(double k) : stiffness(k) {
    for (int i = 0; i < kCount; ++i)
      stretch[i] = 0.5;
#pragma omp target enter data map(to: this[0:1])
  }
  Springs(const Springs &) = delete;
  ~Springs() {
#pragma omp target exit data map(delete: this[0:1])
  }

  void harden(double factor) {
    stiffness *= factor;
#ifdef MENDED
#pragma omp target update to(stiffness)
#endif
  }

  double energy() const {
    double e = 0.0;
// want stale-device-read stiffness
#pragma omp target teams distribute parallel for reduction(+: e)
    for (int i = 0; i < kCount; ++i)
      e += 0.5 * stiffness * stretch[i] * stretch[i];
    return e;
  }

private:
  double stiffness;
  double stretch[kCount];
};

static int spring_array() {
  Springs bank(4.0);
  const double soft = bank.energy();
  bank.harden(3.0);
  const double stiff = bank.energy();
  std::printf("energy %g -> %g\n", soft, stiff);
  return std::fabs(soft - 64.0) < 1e-9 && std::fabs(stiff - 192.0) < 1e-9 ? 0 : 1;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (std::atoi(*++argv)) {
  case 0: return beam_load();
  case 1: return charge_cloud();
  case 2: return spring_array();
  }
}
#endif
