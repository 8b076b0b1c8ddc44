void scale(int n, double *u);

void acquire(int n, double *u) {
  for (int i = 0; i < n; i++)
    u[i] = 1.0;
}

void release(int n, double *u) { u[n - 1] = u[0]; }

int main(void) {
  double u[200];
  acquire(200, u);
  scale(200, u);
  release(200, u);
  return u[199] != 2.0;
}
