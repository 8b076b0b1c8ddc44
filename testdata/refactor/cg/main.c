/* Solves A x = b, then (A + sigma I) x = b warm-started from the first answer. */
#include "cg.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 48, NY = 40, MAXIT = 400 };

/* Relative residual recomputed on the host, independently of the solver. */
static double true_residual(const csr_matrix *A, const double *x, const double *b) {
  double *y = vec_alloc(A->nrows);
  double rr = 0.0, bb = 0.0;
  csr_apply_host(A, x, y);
  for (int i = 0; i < A->nrows; i++) {
    rr += (b[i] - y[i]) * (b[i] - y[i]);
    bb += b[i] * b[i];
  }
  free(y);
  return sqrt(rr / bb);
}

static int report(const char *name, cg_result res, double checked) {
  const int ok = res.converged && checked < 1e-8;
  printf("%-8s %3d iterations, residual %.3e, checked %.3e: %s\n", name,
         res.iterations, res.residual, checked, ok ? "ok" : "FAILED");
  return ok ? 0 : 1;
}

int main(void) {
  csr_matrix *A = csr_poisson2d(NX, NY);
  const int n = A->nrows;
  double *x = vec_alloc(n);
  double *b = vec_alloc(n);
  for (int i = 0; i < n; i++)
    b[i] = 1.0 + sin(0.05 * i);

  set_jacobi_weight(0.8);
  cg_work *w = work_create(n);

  cg_result first = cg_solve(A, b, x, w, 1e-10, MAXIT);
  int failures = report("poisson", first, true_residual(A, x, b));

  csr_shift_diagonal(A, 0.5);
  cg_result second = cg_solve(A, b, x, w, 1e-10, MAXIT);
  failures += report("shifted", second, true_residual(A, x, b));

  free(w->r);
  free(w->z);
  free(w->p);
  free(w->Ap);
  free(w->dinv);
  free(w);
  free(x);
  free(b);
  csr_free(A);
  return failures ? 1 : 0;
}
