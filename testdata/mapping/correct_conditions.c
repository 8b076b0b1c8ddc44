// Correct programs whose maps and accesses depend on conditions.
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

struct Update {
  int accumulate;
};

static int flag_in_record(void) {
  struct Update how = {0};
  double r[300];
  int wrong = 0;
#pragma omp target teams distribute parallel for map(to: how) map(from: r)
  for (int i = 0; i < 300; i++)
    r[i] = (how.accumulate ? r[i] : 0.0) + i;
  for (int i = 0; i < 300; i++)
    wrong += r[i] != i;
  return wrong != 0;
}

static int masked_scratch(void) {
  int wet[400];
  double speed[400], sum = 0.0;
  for (int i = 0; i < 400; i++)
    wet[i] = i % 4 == 0;
#pragma omp target data map(to: wet) map(alloc: speed)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 400; i++)
      if (wet[i])
        speed[i] = 1.0;
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < 400; i++)
      if (wet[i])
        sum += speed[i];
  }
  return sum != 100.0;
}

static int compacted_output(void) {
  int hits[500], count = 0, sum = 0;
#pragma omp target teams distribute parallel for map(from: hits) map(tofrom: count)
  for (int i = 0; i < 500; i++)
    if (i % 100 == 0) {
      int slot;
#pragma omp atomic capture
      slot = count++;
      hits[slot] = i;
    }
  for (int k = 0; k < count; k++)
    sum += hits[k];
  return sum != 1000;
}

static int large_only(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 700;
  double *x = calloc(n, sizeof *x);
#pragma omp target enter data map(to: x[0:n]) if(n > 512)
#pragma omp target teams distribute parallel for if(target: n > 512)
  for (int i = 0; i < n; i++)
    x[i] += 1.0;
#pragma omp target exit data map(from: x[0:n]) if(n >= 513)
  int wrong = x[n - 1] != 1.0;
  free(x);
  return wrong;
}

static int tolerance_tested_twice(int argc, char **argv) {
  const double damping = argc > 1 ? atof(argv[1]) : 0.5;
  double v[260] = {0}, drag[260];
  for (int i = 0; i < 260; i++)
    drag[i] = damping;
  if (damping > 0.0) {
#pragma omp target enter data map(to: drag)
  }
#pragma omp target data map(tofrom: v)
  if (damping > 0.0) {
#pragma omp target teams distribute parallel for map(present, alloc: drag)
    for (int i = 0; i < 260; i++)
      v[i] -= drag[i];
  }
  if (damping > 0.0) {
#pragma omp target exit data map(delete: drag)
  }
  return v[0] != -damping;
}

static int mode_by_name(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "gpu";
  double *x = calloc(340, sizeof *x);
  if (strcmp(mode, "gpu") == 0) {
#pragma omp target enter data map(to: x[0:340])
  }
  if (strcmp(mode, "gpu") == 0) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 340; i++)
      x[i] += 1.0;
  } else {
    for (int i = 0; i < 340; i++)
      x[i] += 1.0;
  }
  if (strcmp(mode, "gpu") == 0) {
#pragma omp target exit data map(from: x[0:340])
  }
  int wrong = x[339] != 1.0;
  free(x);
  return wrong;
}

static int devices_counted_twice(void) {
  double *x = calloc(280, sizeof *x);
  if (omp_get_num_devices() > 0) {
#pragma omp target enter data map(to: x[0:280])
  }
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 280; i++)
    x[i] += 1.0;
  if (omp_get_num_devices() > 0) {
#pragma omp target exit data map(from: x[0:280])
  }
  int wrong = x[279] != 1.0;
  free(x);
  return wrong;
}

enum { WITH_HEAT = 1, WITH_SALT = 2 };

static int option_bits(int argc, char **argv) {
  const unsigned physics = argc > 1 ? atoi(argv[1]) : WITH_SALT;
  double *salt = physics & WITH_SALT ? calloc(310, sizeof *salt) : NULL, sum = 0.0;
  if (salt) {
#pragma omp target enter data map(to: salt[0:310])
  }
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < 310; i++)
    sum += physics & WITH_SALT ? 1.0 + salt[i] : 1.0;
  if (physics & WITH_SALT) {
#pragma omp target exit data map(delete: salt[0:310])
  }
  free(salt);
  return sum != 310.0;
}

static int last_step_fetches(int argc, char **argv) {
  const int n = 230, steps = argc > 1 ? atoi(argv[1]) : 12;
  double *x = calloc(n, sizeof *x);
#pragma omp target data map(to: x[0:n])
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      x[i] += 1.0;
    if (t == steps - 1) {
#pragma omp target update from(x[0:n])
    }
  }
  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += x[i] != steps;
  free(x);
  return wrong != 0;
}

static int fetch_then_break(void) {
  double x[270], largest;
  for (int i = 0; i < 270; i++)
    x[i] = 64.0;
#pragma omp target data map(to: x)
  for (;;) {
    largest = 0.0;
#pragma omp target teams distribute parallel for reduction(max: largest)
    for (int i = 0; i < 270; i++)
      largest = fmax(largest, x[i] *= 0.5);
#pragma omp target update from(x) if(largest < 1.5)
    if (largest < 1.5)
      break;
  }
  int wrong = 0;
  for (int i = 0; i < 270; i++)
    wrong += x[i] != 1.0;
  return wrong != 0;
}

static int warm_up_loop_fills(int argc, char **argv) {
  const int n = 290, repeats = argc > 1 ? atoi(argv[1]) : 3;
  double *y = malloc(n * sizeof *y), sum = 0.0;
#pragma omp target data map(alloc: y[0:n])
  {
    for (int r = 0; r < repeats; r++) {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        y[i] = 1.0;
    }
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < n; i++)
      sum += y[i];
  }
  free(y);
  return sum != n;
}

static void stage(char kind, int n, float *k) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    switch (kind) {
    case 'S': k[i] = 1.0f; break;
    case 'A': k[i] += 1.0f; break;
    }
}

static int stage_by_switch(void) {
  float k[300];
#pragma omp target data map(from: k)
  for (const char *s = "SAA"; *s; s++)
    stage(*s, 300, k);
  int wrong = 0;
  for (int i = 0; i < 300; i++)
    wrong += k[i] != 3.0f;
  return wrong != 0;
}

static int halve_until(double *x, int n, double limit) {
  for (int it = 1; it <= 100; it++) {
    double top = 0.0;
#pragma omp target teams distribute parallel for reduction(max: top)
    for (int i = 0; i < n; i++)
      top = fmax(top, x[i] *= 0.5);
    if (top <= limit) {
#pragma omp target update from(x[0:n])
      return it;
    }
  }
  return 0;
}

static int fetch_then_return(void) {
  double x[200];
  int wrong = 0;
  for (int i = 0; i < 200; i++)
    x[i] = 8.0;
#pragma omp target data map(to: x)
  if (halve_until(x, 200, 1.0))
    for (int i = 0; i < 200; i++)
      wrong += x[i] != 1.0;
  return wrong != 0;
}

int main(int argc, char **argv) {
  int failures = 0;
  failures += flag_in_record();
  failures += masked_scratch();
  failures += compacted_output();
  failures += large_only(argc, argv);
  failures += tolerance_tested_twice(argc, argv);
  failures += mode_by_name(argc, argv);
  failures += devices_counted_twice();
  failures += option_bits(argc, argv);
  failures += last_step_fetches(argc, argv);
  failures += fetch_then_break();
  failures += warm_up_loop_fills(argc, argv);
  failures += stage_by_switch();
  failures += fetch_then_return();

  // This finding shows that the analysis got through all of the above.
  double idle[100] = {0};
// want unused-map idle
#pragma omp target enter data map(to: idle)
#pragma omp target exit data map(release: idle)
  return failures;
}
