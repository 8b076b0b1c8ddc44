#include <iostream>
#include <vector>

struct Field {
  int n;
  double *data;
};

template <class T> void scale(T *x, int n, T by) {
#pragma omp target teams distribute parallel for map(tofrom: x[0:n])
  for (int i = 0; i < n; i++)
    x[i] *= by;
}

namespace physics {
void push(Field &f, const double *force) {
  double *data = f.data;
  const int n = f.n;
#pragma omp target teams distribute parallel for map(tofrom: data[0:n]) map(to: force[0:n])
  for (int i = 0; i < n; i++)
    data[i] += force[i];
}
} // namespace physics

class Counter {
  int n_ = 300;
  double *cells_ = new double[300]();

  void step() {
    double *cells = cells_;
#pragma omp target map(cells[0:n_])
    cells[1] += 1;
  }

public:
  double run() {
    for (int t = 0; t < 4; t++) // keep
      step();
    return cells_[1];
  }
};

int main() {
  std::vector<double> position(400, 1.0), force(400, 0.5);
  Field field{400, position.data()};
  const double *pull = force.data();
  for (int t = 0; t < 10; t++) { // keep
    physics::push(field, pull);
    scale(field.data, field.n, 0.5);
    if (t % 5 == 0)
      std::cout << position[7] << "\n";
    force[0] = t;
  }

  Counter counter;
  for (int t = 0; t < 4; t++) // keep: has no name here
    counter.run();
  std::cout << position[0] << " " << counter.run() << "\n";
}
