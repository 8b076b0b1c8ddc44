// With no main, any caller may have mapped or updated anything. Only the faults
// that hold whatever the caller did are reported.
#include <omp.h>
#include <stdlib.h>

struct Table {
  int n;
  double *values;
};

void table_enter(struct Table *t) {
#pragma omp target enter data map(to: t[0:1])
#pragma omp target enter data map(to: t->values[0:t->n])
}

void table_leave(struct Table *t) {
#pragma omp target exit data map(delete: t->values[0:t->n])
#pragma omp target exit data map(delete: t[0:1])
  free(t->values);
}

void table_scale(struct Table *t, int n, double by) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    t->values[i] *= by;
}

double fetch_first(double *x) {
#pragma omp target update from(x[0:1])
  return x[0];
}

void resident_copy(int n, const double *x, double *y) {
#pragma omp target teams distribute parallel for map(present, alloc: x[0:n], y[0:n])
  for (int i = 0; i < n; i++)
    y[i] = x[i];
}

void resident_add(int n, const double *x, double *y) {
#pragma omp target teams distribute parallel for map(alloc: x[0:n], y[0:n])
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}

void start_doubling(int n, double *x) {
#pragma omp target teams distribute parallel for nowait depend(inout: x[0])
  for (int i = 0; i < n; i++)
    x[i] *= 2.0;
}

double *new_resident(int n) {
  double *x = malloc(n * sizeof *x);
#pragma omp target enter data map(alloc: x[0:n])
  return x;
}

void vendor_fft(int n, double *device_data);

void transform(int n, double *x) {
#pragma omp target data use_device_ptr(x)
  vendor_fft(n, x);
}

// The rest is faulty.

double own_buffer_not_copied_back(int n) {
  double *x = malloc(n * sizeof *x), sum = 0.0;
// want stale-host-read x
#pragma omp target teams distribute parallel for map(alloc: x[0:n])
  for (int i = 0; i < n; i++)
    x[i] = i;
  for (int i = 0; i < n; i++)
    sum += x[i];
  free(x);
  return sum;
}

int own_device_memory_read(void) {
  int *flag = omp_target_alloc(sizeof *flag, 0);
#pragma omp target is_device_ptr(flag)
  *flag = 1;
// want device-pointer-on-host flag
  const int value = *flag;
  omp_target_free(flag, 0);
  return value;
}

// If the caller has mapped *t, the implicit map copies nothing for the host to race with.
int start_fill(struct Table *t, double *x) {
#pragma omp target nowait map(t[0:1]) depend(out: x[0])
  x[0] = t->n;
  int n = t->n;
#pragma omp taskwait
  return n;
}

double start_and_read(double *x) {
  // want missing-wait x
#pragma omp target nowait map(from: x[0:1])
  x[0] = 1;
  double early = x[0];
#pragma omp taskwait
  return early;
}

// If the caller has mapped x, the region's end copies nothing over what the host wrote.
double write_inside(int n, double *x, double *y) {
#pragma omp target data map(tofrom: x[0:n], y[0:n])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      y[i] += x[i];
    x[0] = 1;
  }
  return x[0];
}

// That an unseen function may write *t on the device does not show that it does.
#pragma omp declare target
double weigh(const struct Table *t);
#pragma omp end declare target

int start_weighing(struct Table *t, double *x) {
  // want generic-kernel -
#pragma omp target nowait map(t[0:1]) depend(out: x[0])
  x[0] = weigh(t);
  int n = t->n;
#pragma omp taskwait
  return n;
}
