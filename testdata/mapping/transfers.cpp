// Copies that nobody needs.
#include <cmath>
#include <cstdio>
#include <cstddef>
#include <cstdlib>
#include <vector>

static int anneal_until() {
  std::vector<double> strain(2500, 64.0);
  double *e = strain.data(), worst;
  const std::size_t n = strain.size();
#ifdef MENDED
#pragma omp target enter data map(to: e[:n])
#endif
  do {
    worst = 0.0;
// want transfer-in-loop e
#pragma omp target teams distribute parallel for reduction(max: worst) map(e[:n])
    for (std::size_t i = 0; i < n; i++) {
      e[i] *= 0.5;
      worst = e[i] > worst ? e[i] : worst;
    }
  } while (worst > 1.0);
#ifdef MENDED
#pragma omp target exit data map(from: e[:n])
#endif
  return strain.front() != 1.0;
}

static int window_table(int argc, char **argv) {
  const int taps = argc > 1 ? std::atoi(argv[1]) : 1025;
  std::vector<float> window(taps);
  float *w = window.data();
#ifdef MENDED
#pragma omp target teams distribute parallel for map(from: w[0:taps])
#else
// want redundant-transfer w
#pragma omp target teams distribute parallel for map(w[0:taps])
#endif
  for (int i = 0; i < taps; i++)
    w[i] = i < taps / 2 ? i : taps - 1 - i;
  float area = 0.0f;
  for (int i = 0; i < taps; i++)
    area += window[i];
  return area != (taps / 2) * (taps / 2);
}

struct YieldCurve {
  static constexpr int kMonths = 600;
  double discount[kMonths + 1];
};

static int bond_pricing() {
  const double monthly = 0.004, face = 100.0;
  YieldCurve curve;
  for (int m = 0; m <= YieldCurve::kMonths; ++m)
    curve.discount[m] = std::pow(1.0 + monthly, -m);

  const int nbonds = 1200;
  std::vector<double> prices(nbonds);
  double *price = prices.data();

#ifdef MENDED
#pragma omp target teams distribute parallel for map(from: price[0:nbonds]) map(to: curve)
#else
// want redundant-transfer curve
#pragma omp target teams distribute parallel for map(from: price[0:nbonds])
#endif
  for (int b = 0; b < nbonds; ++b) {
    const int maturity = 1 + b % YieldCurve::kMonths;
    double pv = face * curve.discount[maturity];
    for (int m = 1; m <= maturity; ++m)
      pv += face * monthly * curve.discount[m];
    price[b] = pv;
  }

  int wrong = 0;
  for (double p : prices)
    wrong += !(std::fabs(p - face) < 1e-8);
  std::printf("%d bonds off par\n", wrong);
  return wrong != 0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (std::atoi(*++argv)) {
  case 0: return anneal_until();
  case 1: return window_table(argc - 1, argv);
  case 2: return bond_pricing();
  }
}
#endif
