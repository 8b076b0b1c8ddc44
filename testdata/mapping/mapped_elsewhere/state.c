#include <stdlib.h>

#include "lake.h"

struct Lake lake;

static double *resident_zeros(int n) {
  double *x = calloc(n, sizeof *x);
#pragma omp target enter data map(to: x[0:n])
  return x;
}

static void discard(double *x, int n) {
#pragma omp target exit data map(delete: x[0:n])
  free(x);
}

void lake_open(int cells) {
  lake = (struct Lake){cells, resident_zeros(cells), resident_zeros(cells), resident_zeros(cells)};
}

void lake_close(void) {
  discard(lake.depth, lake.cells);
  discard(lake.rain, lake.cells);
  discard(lake.seepage, lake.cells);
}

void lake_set_rain(double rate) {
  for (int c = 0; c < lake.cells; c++)
    lake.rain[c] = rate;
#pragma omp target update to(lake.rain[0:lake.cells])
}

void lake_set_seepage(double rate) {
  for (int c = 0; c < lake.cells; c++)
    lake.seepage[c] = rate;
}

double lake_volume(void) {
  double volume = 0.0;
#pragma omp target update from(lake.depth[0:lake.cells])
  for (int c = 0; c < lake.cells; c++)
    volume += lake.depth[c];
  return volume;
}
