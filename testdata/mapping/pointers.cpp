// Pointers that are followed on the wrong side.
#include <cmath>
#include <cstdio>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <omp.h>
#include <vector>

static int grow_buffer() {
  std::vector<double> events(400, 1.0);
  double *e = events.data(), first = 0.0, second = 0.0;
#pragma omp target enter data map(to: e[0:400])
#pragma omp target teams distribute parallel for reduction(+: first)
  for (int i = 0; i < 400; i++)
    first += e[i];
#pragma omp target exit data map(release: e[0:400])
  events.resize(900, 1.0);
  e = events.data();
#ifdef MENDED
#pragma omp target teams distribute parallel for reduction(+: second) map(to: e[0:events.size()])
#else
// want unmapped-pointer e
#pragma omp target teams distribute parallel for reduction(+: second)
#endif
  for (int i = 0; i < 900; i++)
    second += e[i];
  return second - first != 500.0;
}

struct GridView {
  double *base;
  int stride;
  double &operator()(int j, int i) const { return base[j * stride + i]; }
};

static int view_by_value() {
  std::vector<double> depth(30 * 40, 5.0);
  GridView view{depth.data(), 40};
  double volume = 0.0;
#ifdef MENDED
#pragma omp target teams distribute parallel for collapse(2) reduction(+: volume) map(to: view, view.base[0:30 * 40])
#else
// want shallow-copy view.base
#pragma omp target teams distribute parallel for collapse(2) reduction(+: volume) map(to: view)
#endif
  for (int j = 0; j < 30; j++)
    for (int i = 0; i < 40; i++)
      volume += view(j, i);
  return volume != 6000.0;
}

class Wing {
public:
  explicit Wing(int panels) : area_(panels, 0.5) {}
  double lift(double pressure) const {
    const int n = static_cast<int>(area_.size());
    double force = 0.0;
#ifdef MENDED
    const double *area = area_.data();
#pragma omp target teams distribute parallel for reduction(+: force) map(to: area[0:n])
#else
// want shallow-copy area_
#pragma omp target teams distribute parallel for reduction(+: force)
#endif
    for (int i = 0; i < n; i++)
#ifdef MENDED
      force += pressure * area[i];
#else
      force += pressure * area_[i];
#endif
    return force;
  }

private:
  std::vector<double> area_;
};

static int member_vector() { return Wing(320).lift(2.0) != 320.0; }

class DeviceInts {
public:
  explicit DeviceInts(std::size_t n) : ptr_(static_cast<int *>(omp_target_alloc(n * sizeof(int), 0))) {}
  DeviceInts(const DeviceInts &) = delete;
  ~DeviceInts() { omp_target_free(ptr_, 0); }
  void assign(const std::vector<int> &from) {
#ifdef MENDED
    omp_target_memcpy(ptr_, from.data(), from.size() * sizeof(int), 0, 0, 0, omp_get_initial_device());
#else
// want device-pointer-on-host ptr_
    std::memcpy(ptr_, from.data(), from.size() * sizeof(int));
#endif
  }
  int *get() const { return ptr_; }

private:
  int *ptr_;
};

static int device_buffer() {
  DeviceInts seeds(500);
  seeds.assign(std::vector<int>(500, 3));
  int *s = seeds.get(), sum = 0;
#pragma omp target teams distribute parallel for is_device_ptr(s) reduction(+: sum)
  for (int i = 0; i < 500; i++)
    sum += s[i];
  return sum != 1500;
}

struct Particle {
  float x, v;
};

static void drift(std::vector<Particle> &swarm, float dt) {
  const std::size_t n = swarm.size();
#ifdef MENDED
  Particle *p = swarm.data();
#pragma omp target teams distribute parallel for map(tofrom: p[0:n])
#else
// want shallow-copy swarm
#pragma omp target teams distribute parallel for map(tofrom: swarm)
#endif
  for (std::size_t i = 0; i < n; ++i)
#ifdef MENDED
    p[i].x += dt * p[i].v;
#else
    swarm[i].x += dt * swarm[i].v;
#endif
}

static int particle_drift() {
  std::vector<Particle> swarm;
  for (int i = 0; i < 1000; ++i)
    swarm.push_back({float(i), i % 2 ? 2.0f : -2.0f});

  drift(swarm, 0.25f);

  int wrong = 0;
  for (int i = 0; i < 1000; ++i)
    wrong += !(std::fabs(swarm[i].x - (i + (i % 2 ? 0.5f : -0.5f))) < 1e-4f);
  std::printf("%d mismatches\n", wrong);
  return wrong != 0;
}

struct Rule {
  int npts;
  double *nodes;
  double *weights;
};

#ifdef MENDED
#pragma omp declare mapper(Rule r) map(r, r.nodes[0:r.npts], r.weights[0:r.npts])
#else
#pragma omp declare mapper(Rule r) map(r, r.nodes[0:r.npts])
#endif

#pragma omp declare target
static double panel(const Rule &rule, double a, double h) {
  double s = 0.0;
  for (int q = 0; q < rule.npts; ++q) {
    double x = a + 0.5 * h * (rule.nodes[q] + 1.0);
    s += rule.weights[q] * x * x * x * x;
  }
  return 0.5 * h * s;
}
#pragma omp end declare target

static int gauss_rule() {
  const double g = std::sqrt(0.6);
  Rule rule{3, new double[3]{-g, 0.0, g},
            new double[3]{5.0 / 9, 8.0 / 9, 5.0 / 9}};
  const int panels = 200;
  const double h = 2.0 / panels;

  double integral = 0.0;
// want shallow-copy rule.weights
#pragma omp target teams distribute parallel for map(to: rule) reduction(+: integral)
  for (int p = 0; p < panels; ++p)
    integral += panel(rule, p * h, h);

  std::printf("integral %.12f\n", integral);
  delete[] rule.nodes;
  delete[] rule.weights;
  return std::fabs(integral - 6.4) < 1e-10 ? 0 : 1;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (std::atoi(*++argv)) {
  case 0: return grow_buffer();
  case 1: return view_by_value();
  case 2: return member_vector();
  case 3: return device_buffer();
  case 4: return particle_drift();
  case 5: return gauss_rule();
  }
}
#endif
