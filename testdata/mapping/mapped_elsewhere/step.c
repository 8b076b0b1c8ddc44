#include "lake.h"

void lake_step(void) {
  const int cells = lake.cells;
  const double *rain = lake.rain, *seepage = lake.seepage;
  double *depth = lake.depth;
// want stale-device-read seepage
#pragma omp target teams distribute parallel for
  for (int c = 0; c < cells; c++)
    depth[c] += rain[c] - seepage[c];
}
