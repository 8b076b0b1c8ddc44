#include <stdlib.h>

#include "relax.h"

double *field;

void prepare(int n) { field = calloc(n, sizeof *field); }

int main(void) {
  prepare(500);
  relax(500, field);
  int wrong = field[499] != 0.5;
  free(field);
  return wrong;
}
