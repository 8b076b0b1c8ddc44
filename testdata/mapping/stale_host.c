// Host reads of values that only the device holds.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void leap(int n, const double *old, const double *now, double *next) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    next[i] = now[(i + 1) % n] + now[(i + n - 1) % n] - old[i];
}

static int wave_leapfrog(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 400;
  double *old = malloc(n * sizeof *old), *now = malloc(n * sizeof *now), *next = malloc(n * sizeof *next);
  for (int i = 0; i < n; i++) {
    old[i] = 0.0;
    now[i] = 1.0;
  }
#pragma omp target enter data map(to: old[0:n], now[0:n]) map(alloc: next[0:n])
  for (int t = 0; t < 10; t++) {
    leap(n, old, now, next);
    double *spare = old;
    old = now;
    now = next;
    next = spare;
  }
#ifdef MENDED
#pragma omp target exit data map(from: now[0:n]) map(release: old[0:n], next[0:n])
#else
// want stale-host-read now
#pragma omp target exit data map(from: next[0:n]) map(release: old[0:n], now[0:n])
#endif
  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += now[i] != 11.0;
  free(old);
  free(now);
  free(next);
  return wrong != 0;
}

static int plate_relax(int argc, char **argv) {
  const int n = 48, sweeps = argc > 1 ? atoi(argv[1]) : 7;
  double *a = calloc(n * n, sizeof(double)), *b = calloc(n * n, sizeof(double));
  double *src = a, *dst = b;
#ifdef MENDED
#pragma omp target data map(tofrom: a[0:n * n], b[0:n * n])
#else
// want stale-host-read b
#pragma omp target data map(tofrom: a[0:n * n]) map(to: b[0:n * n])
#endif
  for (int s = 0; s < sweeps; s++) {
#pragma omp target teams distribute parallel for collapse(2)
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++)
        dst[j * n + i] = 1.0 + 0.25 * (src[j * n + i - 1] + src[j * n + i + 1] +
                                       src[(j - 1) * n + i] + src[(j + 1) * n + i]);
    double *t = src;
    src = dst;
    dst = t;
  }
  double centre = src[n / 2 * n + n / 2];
  free(a);
  free(b);
  return centre != sweeps;
}

static void dilute(double *c, size_t cells) {
// want stale-host-read c
#pragma omp target teams distribute parallel for map(tofrom: c[0:cells])
  for (size_t i = 0; i < cells; i++)
    c[i] *= 0.5;
}

static int tracer_dump(void) {
  size_t cells = 2048;
  double *conc = malloc(cells * sizeof(double)), last = 0.0;
  FILE *dump = tmpfile();
  for (size_t i = 0; i < cells; i++)
    conc[i] = 256.0;
#pragma omp target data map(to: conc[0:cells])
  for (int step = 1; step <= 8; step++) {
    dilute(conc, cells);
    if (step % 4 == 0) {
#ifdef MENDED
#pragma omp target update from(conc[0:cells])
#endif
      fwrite(conc, sizeof(double), cells, dump);
    }
  }
  fseek(dump, -(long)sizeof last, SEEK_END);
  size_t got = fread(&last, sizeof last, 1, dump);
  fclose(dump);
  free(conc);
  return got != 1 || last != 1.0;
}

static int ring_exchange(int argc, char **argv) {
  const int m = argc > 1 ? atoi(argv[1]) : 300;
  float *q = malloc((m + 2) * sizeof *q), *flux = malloc((m + 2) * sizeof *flux);
  for (int i = 0; i < m + 2; i++)
    q[i] = 1.0f;
#pragma omp target data map(tofrom: q[0:m + 2]) map(alloc: flux[0:m + 2])
  for (int t = 0; t < 5; t++) {
#pragma omp target teams distribute parallel for
    for (int i = 1; i <= m; i++)
      flux[i] = q[i - 1] + q[i + 1];
// want stale-host-read q
#pragma omp target teams distribute parallel for
    for (int i = 1; i <= m; i++)
      q[i] = flux[i];
#pragma omp target update from(q[1:1])
#ifdef MENDED
#pragma omp target update from(q[m:1])
#else
#pragma omp target update from(q[m - 1:1])
#endif
    q[0] = q[m];
    q[m + 1] = q[1];
#pragma omp target update to(q[0:1])
#pragma omp target update to(q[m + 1:1])
  }
  int wrong = 0;
  for (int i = 1; i <= m; i++)
    wrong += q[i] != 32.0f;
  free(q);
  free(flux);
  return wrong != 0;
}

#pragma omp declare target
double dose[128];
static void deposit(int voxel, double energy) { dose[voxel] += energy; }
#pragma omp end declare target

static int dose_tally(void) {
// want stale-host-read dose
#pragma omp target teams distribute parallel for
  for (int v = 0; v < 128; v++)
    deposit(v, 0.25);
#ifdef MENDED
#pragma omp target update from(dose)
#endif
  double total = 0.0;
  for (int v = 0; v < 128; v++)
    total += dose[v];
  return total != 32.0;
}

static int krylov_norm(void) {
  enum { LEN = 900 };
  double r[LEN], norm = 0.0;
  int wrong;
  for (int i = 0; i < LEN; i++)
    r[i] = 2.0;
#pragma omp target data map(to: r, norm)
  {
// want stale-host-read norm
#pragma omp target teams distribute parallel for reduction(+: norm)
    for (int i = 0; i < LEN; i++)
      norm += r[i] * r[i];
#ifdef MENDED
#pragma omp target update from(norm)
#endif
    wrong = sqrt(norm) != 60.0;
  }
  return wrong;
}

static int drain(int on_gpu, int layers) {
  double *theta = malloc(layers * sizeof *theta);
  for (int k = 0; k < layers; k++)
    theta[k] = 0.5;
  if (on_gpu) {
#pragma omp target enter data map(to: theta[0:layers])
  }
#pragma omp target teams distribute parallel for if(target: on_gpu)
  for (int k = 0; k < layers; k++)
    theta[k] -= 0.25;
  if (on_gpu) {
#ifdef MENDED
#pragma omp target exit data map(from: theta[0:layers])
#else
// want stale-host-read theta
#pragma omp target exit data map(delete: theta[0:layers])
#endif
  }
  int wrong = 0;
  for (int k = 0; k < layers; k++)
    wrong += theta[k] != 0.25;
  free(theta);
  return wrong;
}

static int soil_moisture(int argc, char **argv) { return drain(argc < 2 || strcmp(argv[1], "--cpu") != 0, 640) != 0; }

#define PI 3.14159265358979323846

static void step(int n, double r, const double *cur, double *nxt) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    double left = i > 0 ? cur[i - 1] : 0.0;
    double right = i < n - 1 ? cur[i + 1] : 0.0;
    nxt[i] = cur[i] + r * (left - 2.0 * cur[i] + right);
  }
}

static int heat_rod(void) {
  const int n = 64, nsteps = 25;
  const double r = 0.4;
  double *u = malloc(n * sizeof *u);
  double *w = malloc(n * sizeof *w);
  for (int i = 0; i < n; i++) {
    u[i] = sin(PI * (i + 1) / (n + 1));
    w[i] = 0.0;
  }

#ifdef MENDED
#pragma omp target data map(to: u[0:n]) map(alloc: w[0:n])
#else
// want stale-host-read w
#pragma omp target data map(tofrom: u[0:n]) map(alloc: w[0:n])
#endif
  {
    for (int t = 0; t < nsteps; t++) {
      step(n, r, u, w);
      double *tmp = u;
      u = w;
      w = tmp;
    }
#ifdef MENDED
#pragma omp target update from(u[0:n])
#endif
  }

  double gain = pow(1.0 - 2.0 * r * (1.0 - cos(PI / (n + 1))), nsteps);
  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += !(fabs(u[i] - gain * sin(PI * (i + 1) / (n + 1))) < 1e-10);
  printf("%d mismatches\n", wrong);
  free(u);
  free(w);
  return wrong != 0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return wave_leapfrog(argc - 1, argv);
  case 1: return plate_relax(argc - 1, argv);
  case 2: return tracer_dump();
  case 3: return ring_exchange(argc - 1, argv);
  case 4: return dose_tally();
  case 5: return krylov_norm();
  case 6: return soil_moisture(argc - 1, argv);
  case 7: return heat_rod();
  }
}
#endif
