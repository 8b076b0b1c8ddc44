// Kernel reads of values that only the host holds.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int inflow_channel(int argc, char **argv) {
  const int nx = argc > 1 ? atoi(argv[1]) : 64, ny = 40;
  double *vel = calloc(nx * ny, sizeof(double)), *mean = calloc(nx * ny, sizeof(double));
#pragma omp target data map(to: vel[0:nx * ny]) map(tofrom: mean[0:nx * ny])
  for (int t = 1; t <= 4; t++) {
    for (int i = 0; i < nx; i++) {
      vel[i] = t;
      vel[(ny - 1) * nx + i] = -t;
    }
#pragma omp target update to(vel[0:nx])
#ifdef MENDED
#pragma omp target update to(vel[(ny - 1) * nx:nx])
#endif
// want stale-device-read vel
#pragma omp target teams distribute parallel for collapse(2)
    for (int j = 0; j < ny; j++)
      for (int i = 0; i < nx; i++)
        mean[j * nx + i] += vel[j * nx + i];
  }
  int wrong = mean[0] != 10.0 || mean[nx * ny - 1] != -10.0;
  free(vel);
  free(mean);
  return wrong;
}

static double total_energy(const double *e, int count) {
  double sum = 0.0;
// want stale-device-read e
#pragma omp target teams distribute parallel for reduction(+: sum) map(to: e[0:count])
  for (int i = 0; i < count; i++)
    sum += e[i];
  return sum;
}

static int restart_load(void) {
  const int count = 512;
  double *state = calloc(count, sizeof *state), *checkpoint = malloc(count * sizeof *checkpoint);
  for (int i = 0; i < count; i++)
    checkpoint[i] = 2.0;
#pragma omp target enter data map(to: state[0:count])
  double cold = total_energy(state, count);
  memcpy(state, checkpoint, count * sizeof *state);
#ifdef MENDED
#pragma omp target update to(state[0:count])
#endif
  double warm = total_energy(state, count);
#pragma omp target exit data map(release: state[0:count])
  free(state);
  free(checkpoint);
  return warm - cold != 1024.0;
}

struct OrbitParams {
  double dt, mu;
  long steps_taken;
};
#pragma omp declare target
struct OrbitParams orbit = {1.0, 2.0, 0};
#pragma omp end declare target

static int orbit_params(void) {
  double phase[700] = {0};
#pragma omp target data map(tofrom: phase)
  for (int pass = 0; pass < 3; pass++) {
    orbit.dt *= 0.5;
#ifdef MENDED
#pragma omp target update to(orbit.dt)
#endif
    orbit.steps_taken++;
// want stale-device-read orbit
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 700; i++)
      phase[i] += orbit.mu * orbit.dt;
  }
  return phase[699] != 1.75 || orbit.steps_taken != 3;
}

typedef void (*Forcing)(double *q, int n, double time);

static void diurnal(double *q, int n, double time) {
  for (int i = 0; i < n; i++)
    q[i] = time;
#ifdef MENDED
#pragma omp target update to(q[0:n])
#endif
}

static void warm_up(Forcing forcing, double *temp, double *heat, int n) {
#pragma omp target data map(tofrom: temp[0:n]) map(to: heat[0:n])
  for (int hour = 0; hour < 4; hour++) {
// want stale-device-read heat
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      temp[i] += heat[i];
    forcing(heat, n, hour + 1.0);
  }
}

static int forcing_hook(void) {
  static double temp[800], heat[800];
  warm_up(diurnal, temp, heat, 800);
  return temp[17] != 6.0;
}

static int hit_counter(void) {
  int bins[256], wrong = 0;
  memset(bins, 0, sizeof bins);
#pragma omp target enter data map(to: bins)
  for (int frame = 0; frame < 3; frame++) {
// want stale-device-read bins
#pragma omp target teams distribute parallel for
    for (int ray = 0; ray < 1024; ray++) {
#pragma omp atomic
      bins[ray % 256]++;
    }
#pragma omp target update from(bins)
    for (int b = 0; b < 256; b++)
      wrong += bins[b] != 4;
    memset(bins, 0, sizeof bins);
#ifdef MENDED
#pragma omp target update to(bins)
#endif
  }
#pragma omp target exit data map(delete: bins)
  return wrong != 0;
}

static int face_flux(void) {
  enum { CELLS = 500 };
  double cell[CELLS], face[CELLS + 1];
  for (int i = 0; i < CELLS; i++)
    cell[i] = 4.0;
#pragma omp target data map(tofrom: cell) map(alloc: face)
  {
#ifdef MENDED
#pragma omp target
    face[0] = face[CELLS] = 4.0;
#else
    face[0] = face[CELLS] = 4.0;
#endif
#pragma omp target teams distribute parallel for
    for (int i = 1; i < CELLS; i++)
      face[i] = 0.5 * (cell[i - 1] + cell[i]);
// want stale-device-read face
#pragma omp target teams distribute parallel for
    for (int i = 0; i < CELLS; i++)
      cell[i] -= face[i + 1] - face[i];
  }
  return !(cell[0] == 4.0 && cell[CELLS - 1] == 4.0);
}

#define NISO 4

#pragma omp declare target
double rate[NISO];

static double activity(double t) {
  double a = 0.0;
  for (int k = 0; k < NISO; k++)
    a += rate[k] / (1.0 + rate[k] * t);
  return a;
}
#pragma omp end declare target

static int decay_chain(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 500;
  const double half_life[NISO] = {1.5, 8.0, 30.0, 120.0};
  double *curve = malloc(n * sizeof(double));

  for (int k = 0; k < NISO; k++)
    rate[k] = log(2.0) / half_life[k];

#ifdef MENDED
#pragma omp target teams distribute parallel for map(always, to: rate) map(from: curve[0:n])
#else
// want stale-device-read rate
#pragma omp target teams distribute parallel for map(to: rate) map(from: curve[0:n])
#endif
  for (int i = 0; i < n; i++)
    curve[i] = activity(0.1 * i);

  int wrong = 0;
  for (int i = 0; i < n; i++)
    if (!(fabs(curve[i] - activity(0.1 * i)) < 1e-12))
      wrong++;
  printf("%d mismatches\n", wrong);
  free(curve);
  return wrong ? 1 : 0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return inflow_channel(argc - 1, argv);
  case 1: return restart_load();
  case 2: return orbit_params();
  case 3: return forcing_hook();
  case 4: return hit_counter();
  case 5: return face_flux();
  case 6: return decay_chain(argc - 1, argv);
  }
}
#endif
