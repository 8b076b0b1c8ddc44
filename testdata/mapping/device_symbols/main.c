// Only emissivity is both reached by a kernel and left out of the device build.
#include <math.h>
#include <omp.h>
#include <stdio.h>

#include "physics.h"

static double radiated(double t) {
// want undefined-device-symbol emissivity
  return emissivity(t) * pow(t, 4.0);
}

int main(void) {
  double loss = 0.0;
#pragma omp target teams distribute parallel for reduction(+: loss)
  for (int i = 0; i < 100; i++) {
    if (omp_is_initial_device())
      printf("no device\n");
    loss += conductivity(reference + i) + radiated(reference + i);
  }
  return loss < describe(reference);
}
