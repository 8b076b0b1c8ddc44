// Correct maps of records that hold pointers.
#include <omp.h>
#include <stdlib.h>

typedef struct {
  int length;
  double *samples;
} Track;

static int array_of_records(int argc, char **argv) {
  const int count = argc > 1 ? atoi(argv[1]) : 6;
  Track *tracks = malloc(count * sizeof *tracks);
  double sum = 0.0;
  for (int t = 0; t < count; t++) {
    tracks[t].length = 50 + t;
    tracks[t].samples = calloc(tracks[t].length, sizeof(double));
    tracks[t].samples[0] = 1.0;
  }
#pragma omp target enter data map(to: tracks[0:count])
  for (int t = 0; t < count; t++) {
#pragma omp target enter data map(to: tracks[t].samples[0:tracks[t].length])
  }
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int t = 0; t < count; t++)
    for (int s = 0; s < tracks[t].length; s++)
      sum += tracks[t].samples[s];
  for (int t = 0; t < count; t++) {
#pragma omp target exit data map(release: tracks[t].samples[0:tracks[t].length])
    free(tracks[t].samples);
  }
#pragma omp target exit data map(release: tracks[0:count])
  free(tracks);
  return sum != count;
}

struct Material {
  const char *name;
  double *notes;
  double modulus;
};

static int host_only_member(void) {
  double notes[4] = {0}, stress[128];
  struct Material steel = {"steel", notes, 200.0};
#pragma omp target teams distribute parallel for map(to: steel) map(from: stress)
  for (int i = 0; i < 128; i++)
    stress[i] = steel.modulus * i;
  int wrong = steel.name[0] != 's' || steel.notes[0] != 0.0;
  for (int i = 0; i < 128; i++)
    wrong += stress[i] != 200.0 * i;
  return wrong != 0;
}

static int rows_set_on_device(void) {
  const int height = 40, width = 16;
  double *flat = malloc(height * width * sizeof *flat), **row = malloc(height * sizeof *row);
#pragma omp target data map(from: flat[0:height * width]) map(alloc: row[0:height])
  {
#pragma omp target teams distribute parallel for
    for (int j = 0; j < height; j++)
      row[j] = flat + j * width;
#pragma omp target teams distribute parallel for collapse(2)
    for (int j = 0; j < height; j++)
      for (int i = 0; i < width; i++)
        row[j][i] = j;
  }
  int wrong = 0;
  for (int k = 0; k < height * width; k++)
    wrong += flat[k] != k / width;
  free(flat);
  free(row);
  return wrong != 0;
}

struct Arena {
  int size;
  int *slots;
};

static int record_of_device_pointers(void) {
  struct Arena arena = {256, omp_target_alloc(256 * sizeof(int), omp_get_default_device())};
  int sum = 0;
#pragma omp target teams distribute parallel for map(to: arena) reduction(+: sum)
  for (int i = 0; i < 256; i++) {
    arena.slots[i] = arena.size;
    sum += arena.slots[i];
  }
  omp_target_free(arena.slots, omp_get_default_device());
  return sum != 65536;
}

double *abundance;
#pragma omp declare target(abundance)

#pragma omp declare target
static double doubled_abundance(int i) { return 2.0 * abundance[i]; }
#pragma omp end declare target

static int attached_global(void) {
  const int n = 92;
  double sum = 0.0;
  abundance = malloc(n * sizeof *abundance);
  for (int i = 0; i < n; i++)
    abundance[i] = 0.5;
#pragma omp target enter data map(to: abundance[0:n])
#pragma omp target teams distribute parallel for reduction(+: sum)
  for (int i = 0; i < n; i++)
    sum += doubled_abundance(i);
#pragma omp target exit data map(release: abundance[0:n])
  free(abundance);
  return sum != n;
}

struct Bunch {
  int count;
  double sum, *energy;
};

static int pointer_survives_copy_back(void) {
  struct Bunch bunch = {160, 0.0, calloc(160, sizeof(double))};
#pragma omp target data map(tofrom: bunch, bunch.energy[0:160])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 160; i++)
      bunch.energy[i] += 1.0;
#pragma omp target
    bunch.sum = bunch.energy[0] * bunch.count;
  }
  int wrong = bunch.sum != 160.0 || bunch.energy[159] != 1.0;
  free(bunch.energy);
  return wrong;
}

struct Body {
  double x, label;
};

static int members_on_each_side(void) {
  struct Body bodies[200] = {{0}};
  double sum = 0.0, labels = 0.0;
#pragma omp target data map(to: bodies)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 200; i++)
      bodies[i].x += 1.0;
    for (int i = 0; i < 200; i++)
      bodies[i].label += 2.0;
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < 200; i++)
      sum += bodies[i].x;
  }
  for (int i = 0; i < 200; i++)
    labels += bodies[i].label;
  return labels != 2.0 * sum;
}

struct Block {
  struct Block *next;
  double *cells;
};

static int linked_blocks(int argc, char **argv) {
  const int blocks = argc > 1 ? atoi(argv[1]) : 5;
  struct Block *head = NULL;
  double sum = 0.0;
  for (int k = 0; k < blocks; k++) {
    struct Block *b = malloc(sizeof *b);
    double *cells = calloc(100, sizeof *cells);
#pragma omp target enter data map(to: cells[0:100])
    *b = (struct Block){head, cells};
    head = b;
  }
  for (struct Block *b = head; b; b = b->next) {
    double *cells = b->cells;
#pragma omp target teams distribute parallel for reduction(+: sum)
    for (int i = 0; i < 100; i++)
      sum += cells[i] += 1.0;
  }
  while (head) {
    struct Block *b = head;
    double *cells = b->cells;
    head = b->next;
#pragma omp target exit data map(delete: cells[0:100])
    free(cells);
    free(b);
  }
  return sum != 100.0 * blocks;
}

int main(int argc, char **argv) {
  int failures = 0;
  failures += array_of_records(argc, argv);
  failures += host_only_member();
  failures += rows_set_on_device();
  failures += record_of_device_pointers();
  failures += attached_global();
  failures += pointer_survives_copy_back();
  failures += members_on_each_side();
  failures += linked_blocks(argc, argv);

  // This finding shows that the analysis got through all of the above.
  double idle[100] = {0};
// want unused-map idle
#pragma omp target enter data map(to: idle)
#pragma omp target exit data map(release: idle)
  return failures;
}
