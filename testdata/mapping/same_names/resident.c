void scale(int n, double *u);

void acquire(int n, double *u) {
#pragma omp target enter data map(to: u[0:n])
}

void release(int n, double *u) {
#pragma omp target exit data map(from: u[0:n])
}

int main(void) {
  double u[200] = {1.0};
  acquire(200, u);
  scale(200, u);
  release(200, u);
  return u[0] != 2.0;
}
