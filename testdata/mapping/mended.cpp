// Every faulty scenario with its fault mended. The program passes on the CPU offload device.
#define MENDED

#include "lifetimes.cpp"
#include "lost_values.cpp"
#include "pointers.cpp"
#include "sections.cpp"
#include "stale_device.cpp"
#include "stale_host.cpp"
#include "transfers.cpp"

int main(int argc, char **argv) {
  int failures = 0;
  failures += spin_lattice();
  failures += gain_stage();
  failures += ideal_gas();
  failures += field_axpy();
  failures += beam_load();
  failures += charge_cloud();
  failures += spring_array();
  failures += spectrum_tail();
  failures += rank_scores();
  failures += box_blur();
  failures += grow_buffer();
  failures += view_by_value();
  failures += member_vector();
  failures += device_buffer();
  failures += particle_drift();
  failures += padded_grid(argc, argv);
  failures += active_set();
  failures += grid_transpose();
  failures += regrid_resize();
  failures += async_probe();
  failures += mandel_strips();
  failures += anneal_until();
  failures += window_table(argc, argv);
  failures += bond_pricing();
  // LLVM 22's runtime keeps a mapper's entry for good, so this comes last.
  failures += gauss_rule();

  // This finding shows that the analysis got through all of the above.
  double idle[100] = {0};
// want unused-map idle
#pragma omp target enter data map(to: idle)
#pragma omp target exit data map(release: idle)
  return failures;
}
