// Pointers that are followed on the wrong side.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void gather(int atoms, const int *nbr, const float *charge, float *seen) {
// want unmapped-pointer nbr
#pragma omp target teams distribute parallel for
  for (int a = 0; a < atoms; a++)
    seen[a] = charge[nbr[a]];
}

static int neighbour_gather(int argc, char **argv) {
  int atoms = argc > 1 ? atoi(argv[1]) : 333, wrong = 0;
  int *nbr = malloc(atoms * sizeof *nbr);
  float *charge = malloc(atoms * sizeof *charge), *seen = malloc(atoms * sizeof *seen);
  for (int a = 0; a < atoms; a++) {
    nbr[a] = atoms - 1 - a;
    charge[a] = a;
  }
#ifdef MENDED
#pragma omp target data map(to: nbr[:atoms])
#endif
#pragma omp target data map(to: charge[:atoms]) map(from: seen[:atoms])
  gather(atoms, nbr, charge, seen);
  for (int a = 0; a < atoms; a++)
    wrong += seen[a] != nbr[a];
  free(nbr);
  free(charge);
  free(seen);
  return wrong != 0;
}

static double *viscosity;

static void read_viscosity(int zones) {
  viscosity = malloc(zones * sizeof *viscosity);
  for (int z = 0; z < zones; z++)
    viscosity[z] = 0.125;
}

static int viscosity_global(void) {
  const int zones = 640;
  double drag = 0.0;
  read_viscosity(zones);
#ifdef MENDED
#pragma omp target teams distribute parallel for reduction(+: drag) map(to: viscosity[0:zones])
#else
// want unmapped-pointer viscosity
#pragma omp target teams distribute parallel for reduction(+: drag)
#endif
  for (int z = 0; z < zones; z++)
    drag += viscosity[z];
  free(viscosity);
  return drag != 80.0;
}

static int ragged_rows(void) {
  const int height = 12, width = 80;
  float **rows = malloc(height * sizeof *rows), sum = 0.0f;
  for (int r = 0; r < height; r++) {
    rows[r] = malloc(width * sizeof **rows);
    for (int c = 0; c < width; c++)
      rows[r][c] = 1.0f;
  }
// want shallow-copy rows
#pragma omp target enter data map(to: rows[0:height])
#ifdef MENDED
  for (int r = 0; r < height; r++) {
#pragma omp target enter data map(to: rows[r][0:width])
  }
#endif
#pragma omp target teams distribute parallel for collapse(2) reduction(+: sum)
  for (int r = 0; r < height; r++)
    for (int c = 0; c < width; c++)
      sum += rows[r][c];
#ifdef MENDED
  for (int r = 0; r < height; r++) {
#pragma omp target exit data map(release: rows[r][0:width])
  }
#endif
#pragma omp target exit data map(release: rows[0:height])
  for (int r = 0; r < height; r++)
    free(rows[r]);
  free(rows);
  return sum != 960.0f;
}

typedef struct {
  int cells;
  double *dx;
} Axis;
typedef struct {
  Axis axis;
  double *rho;
} Domain;

static void domain_to_device(Domain *dom) {
// want shallow-copy dom->axis.dx
#pragma omp target enter data map(to: dom[0:1])
#pragma omp target enter data map(to: dom->rho[0:dom->axis.cells])
#ifdef MENDED
#pragma omp target enter data map(to: dom->axis.dx[0:dom->axis.cells])
#endif
}

static void domain_off_device(Domain *dom) {
#ifdef MENDED
#pragma omp target exit data map(release: dom->axis.dx[0:dom->axis.cells])
#endif
#pragma omp target exit data map(release: dom->rho[0:dom->axis.cells])
#pragma omp target exit data map(release: dom[0:1])
}

static int nested_domain(void) {
  const int cells = 256;
  Domain *dom = malloc(sizeof *dom);
  dom->axis = (Axis){cells, malloc(cells * sizeof(double))};
  dom->rho = malloc(cells * sizeof(double));
  for (int i = 0; i < cells; i++)
    dom->axis.dx[i] = dom->rho[i] = 0.5;
  domain_to_device(dom);
  double mass = 0.0;
#pragma omp target teams distribute parallel for reduction(+: mass)
  for (int i = 0; i < cells; i++)
    mass += dom->rho[i] * dom->axis.dx[i];
  domain_off_device(dom);
  free(dom->axis.dx);
  free(dom->rho);
  free(dom);
  return mass != 64.0;
}

typedef struct {
  int count;
  double *speed, *mass;
} Species;
#pragma omp declare mapper(kinematic: Species s) map(s, s.speed[0:s.count])
#pragma omp declare mapper(whole: Species s) map(s, s.speed[0:s.count], s.mass[0:s.count])

static int species_mapper(void) {
  Species ions = {200, malloc(200 * sizeof(double)), malloc(200 * sizeof(double))};
  for (int i = 0; i < ions.count; i++)
    ions.speed[i] = ions.mass[i] = 2.0;
  double energy = 0.0;
#ifdef MENDED
#pragma omp target teams distribute parallel for reduction(+: energy) map(mapper(whole), to: ions)
#else
// want shallow-copy ions.mass
#pragma omp target teams distribute parallel for reduction(+: energy) map(mapper(kinematic), to: ions)
#endif
  for (int i = 0; i < 200; i++)
    energy += 0.5 * ions.mass[i] * ions.speed[i] * ions.speed[i];
  free(ions.speed);
  free(ions.mass);
  return energy != 800.0;
}

#define ALLOC(n) ((float *)malloc((size_t)(n) * sizeof(float)))

static int alpha_blend(void) {
  const int width = 96, height = 64;
  const int npix = width * height;
  float *fg = ALLOC(npix), *bg = ALLOC(npix);
  float *mask = ALLOC(npix), *out = ALLOC(npix);

  for (int p = 0; p < npix; p++) {
    fg[p] = 200.0f;
    bg[p] = 40.0f;
    mask[p] = (float)(p % width) / width;
  }

#ifdef MENDED
#pragma omp target teams distribute parallel for collapse(2) map(to: fg[:npix], bg[:npix], mask[:npix]) map(from: out[:npix])
#else
// want unmapped-pointer mask
#pragma omp target teams distribute parallel for collapse(2) map(to: fg[:npix], bg[:npix]) map(from: out[:npix])
#endif
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      int p = y * width + x;
      out[p] = mask[p] * fg[p] + (1.0f - mask[p]) * bg[p];
    }

  int wrong = 0;
  for (int p = 0; p < npix; p++)
    wrong += !(fabsf(out[p] - (40.0f + 160.0f * (p % width) / width)) < 1e-3f);
  printf("%d mismatches\n", wrong);
  free(fg);
  free(bg);
  free(mask);
  free(out);
  return wrong != 0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return neighbour_gather(argc - 1, argv);
  case 1: return viscosity_global();
  case 2: return ragged_rows();
  case 3: return nested_domain();
  case 4: return species_mapper();
  case 5: return alpha_blend();
  }
}
#endif
