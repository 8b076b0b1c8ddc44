// Under unified shared memory the host and the device use the same storage.
#include <stdlib.h>

#pragma omp requires unified_shared_memory

struct Cloud {
  int n;
  double *drops;
};

int main(void) {
  struct Cloud cloud = {400, calloc(400, sizeof(double))};
  double *rain = malloc(400 * sizeof *rain);
#pragma omp target teams distribute parallel for map(to: cloud)
  for (int i = 0; i < 400; i++)
    rain[i] = cloud.drops[i] + cloud.n;
  int wrong = rain[399] != 400.0;
  free(rain);
  free(cloud.drops);
  return wrong;
}
