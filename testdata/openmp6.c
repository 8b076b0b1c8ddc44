// Features of OpenMP 6.0 that clang 22 accepts and leaves out of its IR.
#include <omp.h>

int own;
#pragma omp groupprivate(own)

int each_team_has_its_own(void) {
  int total = 0;
  // want globalization total
#pragma omp target teams map(tofrom: total) reduction(+: total)
  {
    own = omp_get_team_num();
    total += own;
  }
  return total;
}

int deferred_on_request(int later) {
  int x = 0, early = 0;
#pragma omp target nowait(later) map(tofrom: x)
  x = 1;
  if (!later)
    early = x;
#pragma omp taskwait
  return early + x;
}

int always_deferred(void) {
  int x = 0;
  // want missing-wait x
#pragma omp target nowait map(tofrom: x)
  x = 1;
  int early = x;
#pragma omp taskwait
  return early + x;
}
