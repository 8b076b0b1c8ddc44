// Correct C++ owners of mapped data.
#include <array>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

class Resident {
public:
  explicit Resident(int n) : n_(n), v_(new double[n]()) {
#pragma omp target enter data map(to: v_[0:n_])
  }
  Resident(Resident &&other) noexcept : n_(other.n_), v_(std::exchange(other.v_, nullptr)) {}
  ~Resident() {
    if (v_) {
#pragma omp target exit data map(delete: v_[0:n_])
    }
    delete[] v_;
  }
  double bump() {
    double *v = v_, sum = 0.0;
    const int n = n_;
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < n; i++)
      sum += v[i] += 1.0;
    return sum;
  }

private:
  int n_;
  double *v_;
};

static int moved_owner() {
  Resident first(100);
  first.bump();
  Resident second(std::move(first));
  std::vector<Resident> more;
  more.emplace_back(50);
  more.emplace_back(70);
  return second.bump() + more[0].bump() + more[1].bump() != 320.0;
}

static int swapped_vectors(int argc, char **argv) {
  const int n = 210, steps = argc > 1 ? std::atoi(argv[1]) : 5;
  std::vector<double> now(n, 0.0), next(n);
  double *a = now.data(), *b = next.data();
#pragma omp target data map(to: a[0:n]) map(alloc: b[0:n])
  {
    for (int t = 0; t < steps; t++) {
      const double *in = now.data();
      double *out = next.data();
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        out[i] = in[i] + 1.0;
      now.swap(next);
    }
    double *last = now.data();
#pragma omp target update from(last[0:n])
  }
  return std::accumulate(now.begin(), now.end(), 0.0) != 1.0 * n * steps;
}

template <class T> struct Mapped {
  using value_type = T;
  T *allocate(std::size_t n) {
    T *p = std::allocator<T>().allocate(n);
#pragma omp target enter data map(alloc: p[0:n])
    return p;
  }
  void deallocate(T *p, std::size_t n) {
#pragma omp target exit data map(delete: p[0:n])
    std::allocator<T>().deallocate(p, n);
  }
};

static int mapping_allocator() {
  std::vector<float, Mapped<float>> psi(330, 2.0f);
  float *p = psi.data(), norm = 0.0f;
#pragma omp target update to(p[0:330])
#pragma omp target teams distribute parallel for reduction(+: norm)
  for (int i = 0; i < 330; i++)
    norm += p[i] * p[i];
  return norm != 1320.0f;
}

struct Unmap {
  int n;
  void operator()(double *p) const {
#pragma omp target exit data map(delete: p[0:n])
    delete[] p;
  }
};

static int deleter_unmaps() {
  std::unique_ptr<double[], Unmap> owner(new double[270], Unmap{270});
  double *p = owner.get();
#pragma omp target enter data map(alloc: p[0:270])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 270; i++)
    p[i] = i;
  const std::function<void()> fetch = [p] {
#pragma omp target update from(p[0:270])
  };
  fetch();
  return owner[269] != 269.0;
}

class Oscillators {
public:
  explicit Oscillators(int n) : n_(n), phase_(new double[n]()) {
#pragma omp target enter data map(to: this[0:1])
#pragma omp target enter data map(to: phase_[0:n_])
  }
  Oscillators(const Oscillators &) = delete;
  ~Oscillators() {
#pragma omp target exit data map(release: phase_[0:n_])
#pragma omp target exit data map(release: this[0:1])
    delete[] phase_;
  }
  void advance(double by) {
    calls_++;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n_; i++)
      phase_[i] += by;
  }
  double at(int i) const {
#pragma omp target update from(phase_[i:1])
    return phase_[i];
  }
  int calls() const { return calls_; }

private:
  int n_, calls_ = 0;
  double *phase_;
};

static int maps_itself() {
  const auto bank = std::make_shared<Oscillators>(120);
  bank->advance(1.0);
  bank->advance(2.0);
  return bank->at(7) != 3.0 || bank->calls() != 2;
}

struct Backend {
  virtual ~Backend() = default;
  virtual void open(double *, int) {}
  virtual void close(double *, int) {}
  virtual void square(double *x, int n) {
    for (int i = 0; i < n; i++)
      x[i] *= x[i];
  }
};

struct Offload : Backend {
  void open(double *x, int n) override {
#pragma omp target enter data map(to: x[0:n])
  }
  void close(double *x, int n) override {
#pragma omp target exit data map(from: x[0:n])
  }
  void square(double *x, int n) override {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      x[i] *= x[i];
  }
};

static int chosen_backend(int argc, char **) {
  std::unique_ptr<Backend> backend(argc > 3 ? new Backend : new Offload);
  std::array<double, 240> x;
  x.fill(3.0);
  backend->open(x.data(), 240);
  backend->square(x.data(), 240);
  backend->close(x.data(), 240);
  return x.back() != 9.0;
}

class Dual {
public:
  explicit Dual(int n) : host_(n) {
    double *p = host_.data();
#pragma omp target enter data map(alloc: p[0:n])
  }
  ~Dual() {
    double *p = host_.data();
#pragma omp target exit data map(delete: p[0:host_.size()])
  }
  double *on_host() {
    double *p = host_.data();
#pragma omp target update from(p[0:host_.size()]) if(newest_ == Side::device)
    newest_ = Side::host;
    return p;
  }
  double *on_device() {
    double *p = host_.data();
#pragma omp target update to(p[0:host_.size()]) if(newest_ == Side::host)
    newest_ = Side::device;
    return p;
  }

private:
  enum class Side { host, device } newest_ = Side::host;
  std::vector<double> host_;
};

static int dual_view(int argc, char **argv) {
  const int steps = argc > 1 ? std::atoi(argv[1]) : 9;
  Dual q(128);
  for (int t = 0; t < steps; t++) {
    if (t % 3 == 0)
      q.on_host()[0] += 1.0;
    double *d = q.on_device();
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 128; i++)
      d[i] += 1.0;
  }
  return q.on_host()[127] != steps;
}

static int vector_of_vectors(int argc, char **argv) {
  const int groups = argc > 1 ? std::atoi(argv[1]) : 4;
  std::vector<std::vector<double>> flux(groups, std::vector<double>(90));
  for (auto &group : flux) {
    double *f = group.data();
#pragma omp target enter data map(to: f[0:90])
  }
  for (int g = 0; g < groups; g++) {
    double *f = flux[g].data();
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 90; i++)
      f[i] += g;
  }
  for (auto &group : flux) {
    double *f = group.data();
#pragma omp target exit data map(from: f[0:90])
  }
  return flux.back().back() != groups - 1;
}

static int reserved_growth() {
  std::vector<int> ids;
  ids.reserve(400);
  int *p = ids.data(), sum = 0;
#pragma omp target enter data map(alloc: p[0:400])
  for (int i = 0; i < 300; i++)
    ids.push_back(1);
  ids.resize(400, 2);
  p = ids.data();
#pragma omp target update to(p[0:400])
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 400; i++)
    sum += p[i];
#pragma omp target exit data map(delete: p[0:400])
  return sum != 500;
}

struct Constants {
  double *values = new double[80]();
  Constants() {
#pragma omp target enter data map(to: values[0:80])
  }
  ~Constants() {
#pragma omp target exit data map(delete: values[0:80])
    delete[] values;
  }
};

static Constants &constants() {
  static Constants instance;
  return instance;
}

static int static_owner() {
  const double *c = constants().values;
  double sum = 0.0;
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 80; i++)
    sum += c[i];
  return sum != 0.0;
}

static int shrink_and_refill() {
  std::vector<int> queue(500, 1);
  int *q = queue.data(), sum = 0;
#pragma omp target enter data map(alloc: q[0:500])
  queue.resize(200);
  queue.clear();
  for (int i = 0; i < 300; i++)
    queue.push_back(2);
  queue.assign(400, 3);
#pragma omp target update to(q[0:400])
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 400; i++)
    sum += q[i];
#pragma omp target exit data map(delete: q[0:500])
  return sum != 1200;
}

static int copy_assigned() {
  std::vector<double> state(256, 1.0);
  const std::vector<double> initial(256, 2.0);
  double *s = state.data(), sum = 0.0;
#pragma omp target data map(alloc: s[0:256])
  {
    state = initial;
#pragma omp target update to(s[0:256])
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < 256; i++)
      sum += s[i];
  }
  return sum != 512.0;
}

static std::vector<double> resident_ones(int n) {
  std::vector<double> ones(n, 1.0);
  double *p = ones.data();
#pragma omp target enter data map(to: p[0:n])
  return ones;
}

static int returned_by_value() {
  std::vector<double> kept;
  kept = resident_ones(180);
  const double *p = kept.data();
  double sum = 0.0;
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 180; i++)
    sum += p[i];
#pragma omp target exit data map(delete: p[0:180])
  return sum != 180.0;
}

struct Weights {
  std::vector<float> w = std::vector<float>(70, 1.0f);
  float *p = w.data();
  Weights() {
#pragma omp target enter data map(to: p[0:70])
  }
  ~Weights() {
#pragma omp target exit data map(delete: p[0:70])
  }
};
static std::unique_ptr<Weights> quadrature;

static int global_owner() {
  quadrature = std::make_unique<Weights>();
  const float *p = quadrature->p;
  float sum = 0.0f;
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 70; i++)
    sum += p[i];
  return sum != 70.0f;
}

int main(int argc, char **argv) {
  int failures = 0;
  failures += moved_owner();
  failures += swapped_vectors(argc, argv);
  failures += mapping_allocator();
  failures += deleter_unmaps();
  failures += maps_itself();
  failures += chosen_backend(argc, argv);
  failures += dual_view(argc, argv);
  failures += vector_of_vectors(argc, argv);
  failures += reserved_growth();
  failures += static_owner();
  failures += shrink_and_refill();
  failures += copy_assigned();
  failures += returned_by_value();
  failures += global_owner();

  // This finding shows that the analysis got through all of the above.
  double idle[100] = {0};
// want unused-map idle
#pragma omp target enter data map(to: idle)
#pragma omp target exit data map(release: idle)
  return failures;
}
