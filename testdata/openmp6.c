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

int deferred_by_a_constant(void) {
  int x = 0;
  // want missing-wait x
#pragma omp target nowait(1) map(tofrom: x)
  x = 1;
  int early = x;
#pragma omp taskwait
  return early + x;
}

// The directive is not written out in this file, and C tells the two names apart.
#define PER_TEAM _Pragma("omp groupprivate(slot)")
int slot, Slot;
PER_TEAM

void only_one_is_shared(int *out) {
  // want missing-private Slot
#pragma omp target teams num_teams(4) map(tofrom: out[0:4])
  {
    slot = omp_get_team_num();
    Slot = omp_get_team_num();
    out[omp_get_team_num()] = slot + Slot;
  }
}
