// Device state that no kernel names: a static local, and a global with a constructor.
#include <cstdio>

#pragma omp begin declare target
static int next_ticket() {
  static int ticket = 10;
  return ticket++;
}

struct Squares {
  int of[4];
  Squares() {
    for (int i = 0; i < 4; i++)
      of[i] = i * i;
  }
};
Squares squares;
#pragma omp end declare target

int main() {
  int first = 0, second = 0;
#pragma omp target map(from: first)
  first = next_ticket() + squares.of[2];
#pragma omp target map(from: second)
  second = next_ticket() + squares.of[3];
  std::printf("%d %d\n", first, second);
  return first != 14 || second != 20;
}
