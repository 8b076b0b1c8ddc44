// The data is mapped in state.c and used in step.c. Only seepage is not kept current.
#include <stdlib.h>

#include "lake.h"

int main(int argc, char **argv) {
  const int cells = argc > 1 ? atoi(argv[1]) : 400;
  lake_open(cells);
  lake_set_seepage(1.0);
  for (int day = 0; day < 5; day++) {
    lake_set_rain(day + 1.0);
    lake_step();
  }
  const double volume = lake_volume();
  lake_close();
  return volume != 10.0 * cells;
}
