// Values that never reach the device, or that a copy back destroys.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

static void cut_high_modes(std::array<double, 512> &spectrum, int cutoff) {
  double *amp = spectrum.data();
#ifdef MENDED
#pragma omp target teams distribute parallel for map(from: amp[cutoff:512 - cutoff])
#else
// want clobbered-host-data amp
#pragma omp target teams distribute parallel for map(from: amp[0:512])
#endif
  for (int k = cutoff; k < 512; k++)
    amp[k] = 0.0;
}

static int spectrum_tail() {
  std::array<double, 512> spectrum;
  spectrum.fill(1.0);
  cut_high_modes(spectrum, 340);
  double power = 0.0;
  for (double a : spectrum)
    power += a * a;
  return !(power == 340.0);
}

static int rank_scores() {
  const int n = 1000;
  auto weights = std::make_unique<double[]>(n);
  double *w = weights.get(), total = 0.0;
  for (int i = 0; i < n; i++)
    w[i] = 4.0;
#pragma omp target enter data map(to: w[0:n])
#pragma omp target teams distribute parallel for reduction(+: total)
  for (int i = 0; i < n; i++)
    total += w[i];
  for (int i = 0; i < n; i++)
    weights[i] /= total;
#ifdef MENDED
#pragma omp target exit data map(release: w[0:n])
#else
// want clobbered-host-data w
#pragma omp target exit data map(from: w[0:n])
#endif
  return weights[n / 2] != 0.001;
}

struct Image {
  int w, h;
  std::vector<float> px;
  Image(int width, int height) : w(width), h(height), px(width * height) {}
};

static void blur(const Image &in, Image &out) {
  const int w = in.w, h = in.h;
  const float *src = in.px.data();
  float *dst = out.px.data();
#ifdef MENDED
#pragma omp target teams distribute parallel for collapse(2) map(to: src[0:w * h]) map(tofrom: dst[0:w * h])
#else
// want clobbered-host-data dst
#pragma omp target teams distribute parallel for collapse(2) map(to: src[0:w * h]) map(from: dst[0:w * h])
#endif
  for (int y = 1; y < h - 1; ++y)
    for (int x = 1; x < w - 1; ++x) {
      float s = 0.0f;
      for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
          s += src[(y + dy) * w + x + dx];
      dst[y * w + x] = s / 9.0f;
    }
}

static int box_blur() {
  Image ramp(80, 60);
  for (int y = 0; y < ramp.h; ++y)
    for (int x = 0; x < ramp.w; ++x)
      ramp.px[y * ramp.w + x] = 1.0f + x + 2.0f * y;

  Image result = ramp;
  blur(ramp, result);

  int wrong = 0;
  for (std::size_t i = 0; i < ramp.px.size(); ++i)
    wrong += !(std::fabs(result.px[i] - ramp.px[i]) < 1e-3f);
  std::printf("%d mismatches\n", wrong);
  return wrong != 0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (std::atoi(*++argv)) {
  case 0: return spectrum_tail();
  case 1: return rank_scores();
  case 2: return box_blur();
  }
}
#endif
