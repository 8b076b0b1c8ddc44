#include <stdlib.h>

#include "relax.h"

double *field;

void prepare(int n) {
  field = calloc(n, sizeof *field);
#pragma omp target enter data map(to: field[0:n])
}

int main(void) {
  prepare(500);
  relax(500, field);
#pragma omp target exit data map(from: field[0:500])
  int wrong = field[499] != 0.5;
  free(field);
  return wrong;
}
