#include <math.h>
#include <omp.h>

struct totals { double mass; int count; };

double plain(int n, const double *x) {
  double s = 0;
// want missing-reduction s
#pragma omp target teams distribute parallel for map(to: x[0:n]) map(s)
  for (int i = 0; i < n; i++) s = s + x[i];
  return s;
}

double largest(int n, const double *x) {
  double m = 0, f = 0;
// want missing-reduction m; missing-reduction f
#pragma omp target teams distribute parallel for map(to: x[0:n]) map(m, f)
  for (int i = 0; i < n; i++) {
    if (x[i] > m) m = x[i];
    f = fmax(f, x[i]);
  }
  return m + f;
}

int counted(int n, const double *x) {
  int hits = 0;
// want missing-reduction hits
#pragma omp target teams distribute parallel for map(to: x[0:n]) map(hits) schedule(dynamic)
  for (int i = 0; i < n; i++)
    if (x[i] > 0 && i != 3) hits++;
  return hits;
}

double teams_forgotten(int n, int m, const double *x) {
  double s = 0;
// want missing-reduction s
#pragma omp target teams distribute map(to: x[0:n * m]) map(s) firstprivate(m)
  for (int i = 0; i < n; i++) {
#pragma omp parallel for reduction(+: s) firstprivate(i, m, x)
    for (int j = 0; j < m; j++) s += x[i * m + j];
  }
  return s;
}

void member(int n, const double *x, struct totals *t) {
// want missing-reduction t->mass
#pragma omp target teams distribute parallel for map(to: x[0:n]) map(t[0:1])
  for (int i = 0; i < n; i++) t->mass += x[i];
}

void collapsed_rows(int n, int m, const double *a, double *row) {
// want missing-reduction row
#pragma omp target teams distribute parallel for collapse(2) map(to: a[0:n * m]) map(row[0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) row[i] += a[i * m + j];
}

void columns(int n, int m, const double *a, double *column) {
// want missing-reduction column
#pragma omp target teams distribute parallel for map(to: a[0:n * m]) map(column[0:m])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) column[j] += a[i * m + j];
}

static void add(double *to, double v) { *to += v; }

double through_a_call(int n, const double *x) {
  double s = 0;
// want missing-reduction s
#pragma omp target teams loop map(to: x[0:n]) map(s)
  for (int i = 0; i < n; i++) add(&s, x[i]);
  return s;
}

/* The rest is correct. */

void rows(int n, int m, const double *a, double *row) {
#pragma omp target teams distribute parallel for map(to: a[0:n * m]) map(row[0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) row[i] += a[i * m + j];
}

void every_element(int n, int m, int l, double *a) {
#pragma omp target teams distribute parallel for collapse(3) map(a[0:n * m * l])
  for (int i = 1; i < n - 1; i++)
    for (int j = 0; j < m; j += 2)
      for (int k = l - 1; k >= 0; k--) a[(i * m + j) * l + k] += 1;
}

double synchronised(int n, const double *x) {
  double a = 0, c = 0, first = 0, last = 0, r[2] = {0, 0};
#pragma omp target teams distribute parallel for map(to: x[0:n]) map(a, c, first, last) reduction(+: r)
  for (int i = 0; i < n; i++) {
#pragma omp atomic
    a += x[i];
#pragma omp critical
    c += x[i];
    if (i == 0) first += x[i];
    if (i >= n - 1) last += x[i];
    r[i % 2] += x[i];
  }
  return a + c + first + last + r[0];
}

int one_thread(void) {
  int a = 0, b = 0, c = 0, d = 0, partial[64] = {0};
#pragma omp target parallel map(a, b, c, d, partial) num_threads(64)
  {
    const int leader = omp_get_thread_num() == 0;
    partial[omp_get_thread_num()] += 1;
    if (leader) a++;
#pragma omp single
    b++;
#pragma omp master
    c++;
#pragma omp sections
    {
      d++;
#pragma omp section
      partial[0] += 0 * leader;
    }
  }
  return a + b + c + d + partial[0];
}

void scatter(int n, const int *to, const double *x, double *y) {
#pragma omp target teams distribute parallel for map(to: to[0:n], x[0:n]) map(y[0:n])
  for (int i = 0; i < n; i++) y[to[i]] += x[i];
}

void sparse(int n, const int *start, double *y) {
#pragma omp target teams distribute parallel for map(to: start[0:n + 1]) map(y[0:start[n]])
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++) y[k] *= 2;
}

void dealt_out(int n, int m, const int *owner, double *y) {
#pragma omp target teams distribute parallel for map(to: owner[0:m]) map(y[0:m])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (owner[j] == i) y[j] += 1;
}

int flagged(int n, const double *x) {
  int bad = 0;
#pragma omp target teams distribute parallel for map(to: x[0:n]) map(bad)
  for (int i = 0; i < n; i++)
    if (!bad && x[i] < 0) bad = 1;
  return bad;
}
