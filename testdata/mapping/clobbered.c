// Copies back that destroy host data.
#include <stdlib.h>

static int wall_profile(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 200;
  double *u = malloc(n * sizeof *u), *forcing = malloc(n * sizeof *forcing);
  for (int i = 0; i < n; i++)
    u[i] = forcing[i] = 1.0;
// want clobbered-host-data u
#pragma omp target data map(tofrom: u[0:n]) map(to: forcing[0:n])
  {
#pragma omp target teams distribute parallel for
    for (int i = 1; i < n; i++)
      u[i] += forcing[i];
    u[0] = -7.0;
#ifdef MENDED
#pragma omp target update to(u[0:1])
#endif
  }
  int wrong = u[0] != -7.0 || u[1] != 2.0;
  free(u);
  free(forcing);
  return wrong;
}

struct Run {
  int iterations;
  double field[300];
};

static int solver_stats(void) {
  struct Run run = {0};
#pragma omp target enter data map(to: run)
  while (run.iterations < 6) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 300; i++)
      run.field[i] += 0.5;
    run.iterations++;
  }
#ifdef MENDED
#pragma omp target update from(run.field)
#pragma omp target exit data map(release: run)
#else
// want clobbered-host-data run.iterations
#pragma omp target exit data map(from: run)
#endif
  return run.iterations != 6 || run.field[299] != 3.0;
}

#ifndef MENDED
// A fault may stop the program, so each run takes one scenario.
int main(int argc, char **argv) {
  switch (atoi(*++argv)) {
  case 0: return wall_profile(argc - 1, argv);
  case 1: return solver_stats();
  }
}
#endif
