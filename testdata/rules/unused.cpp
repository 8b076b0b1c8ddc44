#include <cstdlib>

struct Mesh {
  int n;
  double *x, *y, w[4];
  void member() {
// want unused-map y
#pragma omp target teams distribute parallel for map(x[0:n], y[0:n])
    for (int i = 0; i < n; i++) x[i] += 1;
  }
};

void faults(Mesh &m, Mesh *p, double scale) {
  m.member();
// want unused-map m.y; unused-map scale
#pragma omp target teams distribute parallel for map(m, m.x[0:m.n], m.y[0:m.n]) map(to: scale)
  for (int i = 0; i < m.n; i++) m.x[i] += 1;
// want unused-map p->w
#pragma omp target map(p->n, p->w)
  p->n++;
}

void beside_resident_data(int n, double *resident) {
  double *extra = static_cast<double *>(calloc(n, sizeof(double)));
// want unused-map extra
#pragma omp target teams distribute parallel for map(to: extra[0:n])
  for (int i = 0; i < n; i++) resident[i] += 1;
  free(extra);
}

// The rest is correct.

#pragma omp declare target
void elsewhere(Mesh *m);
double table[8];
double look_up(int i) { return table[i % 8]; }
#pragma omp end declare target
double linked[8];
#pragma omp declare target link(linked)

void correct(int n, double *pool, Mesh &m) {
  double *second = pool + n;
#pragma omp target teams distribute parallel for map(pool[0:2 * n])
  for (int i = 0; i < n; i++) second[i] += look_up(i);
#pragma omp target teams distribute parallel for map(pool[0:n]) map(to: table, linked)
  for (int i = 0; i < n; i++) pool[i] += look_up(i) + linked[0];
#pragma omp target teams distribute parallel for map(m, m.x[0:n])
  for (int i = 0; i < n; i++) elsewhere(&m);
#pragma omp target map(always, from: pool[0:n]) map(present, alloc: m.n)
  {}
  auto body = [=](int i) { pool[i] += 1; };
#pragma omp target teams distribute parallel for map(pool[0:n])
  for (int i = 0; i < n; i++) body(i);
}
