// Mappings that start or end at the wrong time.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

class Patch {
public:
  Patch() = default;
  Patch(const Patch &) = delete;
  ~Patch() { drop(); }
  void regrid(int size) {
#ifdef MENDED
    drop();
#else
    delete[] cells_;
#endif
    size_ = size;
    cells_ = new float[size]();
// want leaked-mapping cells_
#pragma omp target enter data map(to: cells_[0:size_])
  }
  float volume() const {
    const float *c = cells_;
    const int n = size_;
    float v = 0.0f;
#pragma omp target teams distribute parallel for reduction(+: v)
    for (int i = 0; i < n; i++)
      v += 1.0f + c[i];
    return v;
  }

private:
  void drop() {
    if (!cells_)
      return;
#pragma omp target exit data map(delete: cells_[0:size_])
    delete[] cells_;
  }
  float *cells_ = nullptr;
  int size_ = 0;
};

static int regrid_resize() {
  Patch patch;
  patch.regrid(128);
  const float coarse = patch.volume();
  patch.regrid(256);
  return patch.volume() != 2.0f * coarse;
}

static int async_probe() {
  std::vector<float> temperature(1024, 280.0f);
  float *t = temperature.data(), hottest = 0.0f;
#pragma omp target enter data map(to: t[0:1024])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 1024; i++)
    t[i] += i;
#ifdef MENDED
#pragma omp taskgroup
#endif
  {
// want missing-wait t
#pragma omp target update from(t[0:1024]) nowait
  }
  for (float value : temperature)
    hottest = std::max(hottest, value);
#pragma omp taskwait
#pragma omp target exit data map(release: t[0:1024])
  return hottest != 1303.0f;
}

enum : int { W = 256, H = 128, MAXIT = 200 };

#pragma omp begin declare target
inline int escape(int px, int py) {
  const long one = 1L << 20;
  long cr = 3 * one * px / W - 2 * one, ci = 2 * one * py / H - one;
  long zr = 0, zi = 0;
  int it = 0;
  for (; it < MAXIT && zr * zr + zi * zi <= 4 * one * one; ++it) {
    long t = (zr * zr - zi * zi) / one + cr;
    zi = 2 * zr * zi / one + ci;
    zr = t;
  }
  return it;
}
#pragma omp end declare target

static void render(int *iters, int strips) {
  const int per = W * H / strips;
  for (int s = 0; s < strips; ++s) {
    const int base = s * per;
    int *part = iters + base;
// want missing-wait part
#pragma omp target teams distribute parallel for map(from: part[0:per]) nowait
    for (int i = 0; i < per; ++i)
      part[i] = escape((base + i) % W, (base + i) / W);
  }
#ifdef MENDED
#pragma omp taskwait
#endif
}

static int mandel_strips() {
  long expected = 0;
  for (int i = 0; i < W * H; ++i)
    expected += escape(i % W, i / W);

  std::vector<int> iters(W * H, 0);
  render(iters.data(), 4);
  const long total = std::accumulate(iters.begin(), iters.end(), 0L);

  std::printf("%ld iterations, expected %ld\n", total, expected);
  return total == expected ? 0 : 1;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (std::atoi(*++argv)) {
  case 0: return regrid_resize();
  case 1: return async_probe();
  case 2: return mandel_strips();
  }
}
#endif
