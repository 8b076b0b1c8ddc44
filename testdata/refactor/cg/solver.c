/* The iteration itself. */
#include "cg.h"

#include <math.h>

cg_result cg_solve(const csr_matrix *A, const double *b, double *x, cg_work *w,
                   double tol, int maxit) {
  const int n = A->nrows;
  cg_result res = {0, 0, 0.0};

  precond_build(A, w);
  spmv(A, x, w->r);
  axpby(n, 1.0, b, -1.0, w->r);
  precond_apply(w);
  vec_copy(n, w->z, w->p);

  const double bnorm = sqrt(dot(n, b, b));
  double rz = dot(n, w->r, w->z);

  while (res.iterations < maxit) { // keep
    spmv(A, w->p, w->Ap);
    const double alpha = rz / dot(n, w->p, w->Ap);
    axpby(n, alpha, w->p, 1.0, x);
    axpby(n, -alpha, w->Ap, 1.0, w->r);
    res.iterations++;

    res.residual = sqrt(dot(n, w->r, w->r)) / bnorm;
    if (res.residual < tol) {
      res.converged = 1;
      break;
    }

    precond_apply(w);
    const double rz_new = dot(n, w->r, w->z);
    axpby(n, 1.0, w->z, rz_new / rz, w->p);
    rz = rz_new;
  }
  return res;
}
