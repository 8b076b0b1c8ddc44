// Correct uses of data that stays on the device.
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void damp(int n, double *x, const double *rate) {
#pragma omp target teams distribute parallel for map(tofrom: x[0:n]) map(to: rate[0:n])
  for (int i = 0; i < n; i++)
    x[i] *= rate[i];
}

static int defensive_tofrom(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 900, wrong = 0;
  double *x = malloc(n * sizeof *x), *rate = malloc(n * sizeof *rate);
  for (int i = 0; i < n; i++) {
    x[i] = 16.0;
    rate[i] = 0.5;
  }
#pragma omp target enter data map(to: x[0:n], rate[0:n])
  for (int t = 0; t < 3; t++)
    damp(n, x, rate);
#pragma omp target exit data map(from: x[0:n]) map(release: rate[0:n])
  for (int i = 0; i < n; i++)
    wrong += x[i] != 2.0;
  free(x);
  free(rate);
  return wrong != 0;
}

static int always_refreshes(void) {
  double level[300];
  int wrong = 0;
#pragma omp target data map(alloc: level)
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < 300; i++)
      level[i] = t;
#pragma omp target teams distribute parallel for map(always, tofrom: level)
    for (int i = 0; i < 300; i++)
      level[i] += 1.0;
    for (int i = 0; i < 300; i++)
      wrong += level[i] != t + 1.0;
  }
  return wrong != 0;
}

static int host_reuses_buffer(void) {
  double staging[400], sum = 0.0, check = 0.0;
  for (int i = 0; i < 400; i++)
    staging[i] = 1.0;
#pragma omp target enter data map(to: staging)
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 400; i++)
    staging[i] += 1.0;
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 400; i++)
    sum += staging[i];
#pragma omp target exit data map(delete: staging)
  for (int i = 0; i < 400; i++)
    staging[i] = 2.0;
  for (int i = 0; i < 400; i++)
    check += staging[i];
  return sum != check;
}

static int print_every_tenth(int argc, char **argv) {
  const int n = 500, steps = argc > 1 ? atoi(argv[1]) : 30;
  double *age = calloc(n, sizeof *age);
  int wrong = 0;
#pragma omp target data map(to: age[0:n])
  for (int t = 1; t <= steps; t++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      age[i] += 1.0;
#pragma omp target update from(age[0:n]) if(t % 10 == 0)
    if (t % 10 == 0)
      for (int i = 0; i < n; i++)
        wrong += age[i] != t;
  }
  free(age);
  return wrong != 0;
}

struct Options {
  int verbose, cells;
};

static void fetch_if_verbose(const struct Options *o, double *x) {
  if (!o->verbose)
    return;
#pragma omp target update from(x[0:o->cells])
}

static int optional_diagnostics(void) {
  const struct Options o = {getenv("VERBOSE") != NULL, 350};
  double *x = malloc(o.cells * sizeof *x), sum = 0.0;
  const int n = o.cells;
#pragma omp target enter data map(alloc: x[0:n])
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < n; i++)
    sum += x[i] = 2.0;
  fetch_if_verbose(&o, x);
  for (int i = 0; o.verbose && i < n; i++)
    printf("%g\n", x[i]);
#pragma omp target exit data map(delete: x[0:n])
  free(x);
  return sum != 700.0;
}

static double *ramp;

static double ramp_sum(int n) {
  double sum = 0.0;
  if (!ramp) {
    ramp = malloc(n * sizeof *ramp);
    for (int i = 0; i < n; i++)
      ramp[i] = i;
#pragma omp target enter data map(to: ramp[0:n])
  }
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < n; i++)
    sum += ramp[i];
  return sum;
}

static int first_call_maps(int argc, char **argv) {
  int calls = argc > 1 ? atoi(argv[1]) : 3, wrong = 0;
  for (int c = 0; c < calls; c++)
    wrong += ramp_sum(200) != 19900.0;
  if (ramp) {
#pragma omp target exit data map(delete: ramp[0:200])
  }
  free(ramp);
  return wrong != 0;
}

static double resident_sum(double *x, int n) {
  const int present = omp_target_is_present(x, omp_get_default_device());
  double sum = 0.0;
  if (!present) {
#pragma omp target enter data map(to: x[0:n])
  }
#pragma omp target teams distribute parallel for reduction(+: sum) map(present, alloc: x[0:n])
  for (int i = 0; i < n; i++)
    sum += x[i];
  if (!present) {
#pragma omp target exit data map(delete: x[0:n])
  }
  return sum;
}

static int asks_the_runtime(void) {
  double a[100], b[100], sum;
  for (int i = 0; i < 100; i++)
    a[i] = b[i] = 1.0;
#pragma omp target data map(to: a)
  sum = resident_sum(a, 100) + resident_sum(b, 100) + resident_sum(a, 100);
  return sum != 300.0;
}

static int cleanup_by_goto(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 256, status = 1;
  double *x = malloc(n * sizeof *x), low = 1e9;
  if (!x)
    goto out;
#pragma omp target enter data map(alloc: x[0:n])
#pragma omp target teams distribute parallel for reduction(min: low)
  for (int i = 0; i < n; i++) {
    x[i] = 1.0 + i;
    low = fmin(low, x[i]);
  }
  if (low < -1e6)
    exit(3);
  if (low < 0.0)
    goto unmap;
#pragma omp target update from(x[0:n])
  status = x[0] != 1.0 || x[n - 1] != n;
unmap:;
#pragma omp target exit data map(delete: x[0:n])
out:
  free(x);
  return status;
}

static double *lookup;

static void release_lookup(void) {
#pragma omp target exit data map(delete: lookup[0:128])
  free(lookup);
}

static int released_at_exit(void) {
  double sum = 0.0;
  lookup = calloc(128, sizeof *lookup);
#pragma omp target enter data map(to: lookup[0:128])
  atexit(release_lookup);
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 128; i++)
    sum += lookup[i];
  return sum != 0.0;
}

static double *workspace;
static int capacity;

static void reserve(int n) {
  if (n <= capacity)
    return;
#pragma omp target exit data map(delete: workspace[0:capacity]) if(capacity > 0)
  workspace = realloc(workspace, n * sizeof *workspace);
  capacity = n;
#pragma omp target enter data map(alloc: workspace[0:capacity])
}

static int grows_on_demand(int argc, char **argv) {
  const int rounds = argc > 1 ? atoi(argv[1]) : 6;
  int wrong = 0;
  for (int r = 0; r < rounds; r++) {
    const int n = 100 + 70 * (r % 4);
    double sum = 0.0;
    reserve(n);
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < n; i++)
      sum += workspace[i] = 1.0;
    wrong += sum != n;
  }
#pragma omp target exit data map(delete: workspace[0:capacity]) if(capacity > 0)
  free(workspace);
  return wrong != 0;
}

static int one_part_per_device(void) {
  const int devices = omp_get_num_devices();
  double table[64], sum = 0.0;
  for (int i = 0; i < 64; i++)
    table[i] = 1.0;
  for (int d = 0; d < devices; d++) {
#pragma omp target enter data map(to: table) device(d)
  }
  for (int d = 0; d < devices; d++) {
#pragma omp target teams distribute parallel for reduction(+: sum) device(d) map(present, alloc: table)
    for (int i = 0; i < 64; i++)
      sum += table[i];
  }
  for (int d = 0; d < devices; d++) {
#pragma omp target exit data map(release: table) device(d)
  }
  return sum != 64.0 * devices;
}

int main(int argc, char **argv) {
  int failures = 0;
  failures += defensive_tofrom(argc, argv);
  failures += always_refreshes();
  failures += host_reuses_buffer();
  failures += print_every_tenth(argc, argv);
  failures += optional_diagnostics();
  failures += first_call_maps(argc, argv);
  failures += asks_the_runtime();
  failures += cleanup_by_goto(argc, argv);
  failures += released_at_exit();
  failures += grows_on_demand(argc, argv);
  failures += one_part_per_device();

  // This finding shows that the analysis got through all of the above.
  double idle[100] = {0};
// want unused-map idle
#pragma omp target enter data map(to: idle)
#pragma omp target exit data map(release: idle)
  return failures;
}
