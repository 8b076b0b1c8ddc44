// Correct uses of nowait and depend.
#include <omp.h>
#include <stdlib.h>

static int task_pipeline(void) {
  double a[640];
  int wrong = 0;
  for (int i = 0; i < 640; i++)
    a[i] = i;
#pragma omp target enter data map(to: a) nowait depend(out: a)
#pragma omp target teams distribute parallel for nowait depend(inout: a)
  for (int i = 0; i < 640; i++)
    a[i] *= 2.0;
#pragma omp target exit data map(from: a) nowait depend(inout: a)
#pragma omp task depend(in: a) shared(a, wrong)
  wrong = a[639] != 1278.0;
#pragma omp taskwait
  return wrong;
}

static int host_takes_a_share(void) {
  const int n = 2000, split = 1500;
  double *x = malloc(n * sizeof *x);
  int wrong = 0;
#pragma omp target teams distribute parallel for map(from: x[0:split]) nowait
  for (int i = 0; i < split; i++)
    x[i] = i;
  for (int i = split; i < n; i++)
    x[i] = i;
#pragma omp taskwait
  for (int i = 0; i < n; i++)
    wrong += x[i] != i;
  free(x);
  return wrong != 0;
}

static int barrier_waits(void) {
  double left[300], right[300];
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp target teams distribute parallel for map(from: left) nowait
    for (int i = 0; i < 300; i++)
      left[i] = i;
#pragma omp target teams distribute parallel for map(from: right) nowait
    for (int i = 0; i < 300; i++)
      right[i] = -i;
  }
  int wrong = 0;
  for (int i = 0; i < 300; i++)
    wrong += left[i] + right[i] != 0.0;
  return wrong != 0;
}

static int ordered_by_token(void) {
  double v[480] = {0}, sum = 0.0;
  char stream;
#pragma omp target data map(to: v)
  {
    for (int t = 0; t < 5; t++) {
#pragma omp target teams distribute parallel for nowait depend(inout: stream)
      for (int i = 0; i < 480; i++)
        v[i] += 1.0;
    }
#pragma omp target teams distribute parallel for reduction(+: sum) depend(in: stream)
    for (int i = 0; i < 480; i++)
      sum += v[i];
  }
  return sum != 2400.0;
}

static int concurrent_blocks(int argc, char **argv) {
  const int blocks = argc > 1 ? atoi(argv[1]) : 4, size = 128;
  double *x = malloc(blocks * size * sizeof *x);
  int wrong = 0;
  for (int b = 0; b < blocks; b++) {
#pragma omp target teams distribute parallel for map(from: x[b * size:size]) nowait
    for (int i = b * size; i < (b + 1) * size; i++)
      x[i] = b;
  }
#pragma omp taskwait
  for (int i = 0; i < blocks * size; i++)
    wrong += x[i] != i / size;
  free(x);
  return wrong != 0;
}

static int master_maps(void) {
  double *x = calloc(380, sizeof *x);
  int wrong = 0;
#pragma omp parallel num_threads(2) reduction(+: wrong)
  {
    if (omp_get_thread_num() == 0) {
#pragma omp target enter data map(to: x[0:380])
    }
#pragma omp barrier
#pragma omp single
#pragma omp target teams distribute parallel for nowait
    for (int i = 0; i < 380; i++)
      x[i] += 1.0;
#pragma omp masked
    {
#pragma omp target exit data map(from: x[0:380])
    }
#pragma omp barrier
#pragma omp for
    for (int i = 0; i < 380; i++)
      wrong += x[i] != 1.0;
  }
  free(x);
  return wrong != 0;
}

static int ordered_through_a_third(void) {
  double a[210], b[210], c[210];
#pragma omp target data map(alloc: a, b) map(from: c)
  {
#pragma omp target teams distribute parallel for nowait depend(out: a)
    for (int i = 0; i < 210; i++)
      a[i] = i;
#pragma omp target teams distribute parallel for nowait depend(in: a) depend(out: b)
    for (int i = 0; i < 210; i++)
      b[i] = a[i];
#pragma omp target teams distribute parallel for depend(in: b)
    for (int i = 0; i < 210; i++)
      c[i] = a[i] + b[i];
  }
  int wrong = 0;
  for (int i = 0; i < 210; i++)
    wrong += c[i] != 2.0 * i;
  return wrong != 0;
}

static int chunks_chained(int argc, char **argv) {
  const int chunks = argc > 1 ? atoi(argv[1]) : 4, size = 200;
  double *x = calloc(chunks * size, sizeof *x);
#pragma omp target data map(alloc: x[0:chunks * size])
  {
    for (int c = 0; c < chunks; c++) {
      double *part = x + c * size;
#pragma omp target update to(part[0:size]) nowait depend(out: part[0])
#pragma omp target teams distribute parallel for nowait depend(inout: part[0])
      for (int i = 0; i < size; i++)
        part[i] += 1.0;
#pragma omp target update from(part[0:size]) nowait depend(in: part[0])
    }
#pragma omp taskwait
  }
  int wrong = 0;
  for (int i = 0; i < chunks * size; i++)
    wrong += x[i] != 1.0;
  free(x);
  return wrong != 0;
}

int main(int argc, char **argv) {
  int failures = 0;
  failures += task_pipeline();
  failures += host_takes_a_share();
  failures += barrier_waits();
  failures += ordered_by_token();
  failures += concurrent_blocks(argc, argv);
  failures += master_maps();
  failures += ordered_through_a_third();
  failures += chunks_chained(argc, argv);

  // This finding shows that the analysis got through all of the above.
  double idle[100] = {0};
// want unused-map idle
#pragma omp target enter data map(to: idle)
#pragma omp target exit data map(release: idle)
  return failures;
}
