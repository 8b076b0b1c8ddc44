// Every faulty scenario with its fault mended. The program passes on the CPU offload device.
#define MENDED

#include "clobbered.c"
#include "device_pointers.c"
#include "lifetimes.c"
#include "pointers.c"
#include "sections.c"
#include "stale_device.c"
#include "stale_host.c"
#include "transfers.c"
#include "uninitialized.c"
#include "waits.c"

int main(int argc, char **argv) {
  int failures = 0;
  failures += wave_leapfrog(argc, argv);
  failures += plate_relax(argc, argv);
  failures += tracer_dump();
  failures += ring_exchange(argc, argv);
  failures += dose_tally();
  failures += krylov_norm();
  failures += soil_moisture(argc, argv);
  failures += heat_rod();
  failures += inflow_channel(argc, argv);
  failures += restart_load();
  failures += orbit_params();
  failures += forcing_hook();
  failures += hit_counter();
  failures += face_flux();
  failures += decay_chain(argc, argv);
  failures += gram_matrix(argc, argv);
  failures += cross_section();
  failures += pi_series();
  failures += band_matvec();
  failures += wall_profile(argc, argv);
  failures += solver_stats();
  failures += neighbour_gather(argc, argv);
  failures += viscosity_global();
  failures += ragged_rows();
  failures += nested_domain();
  failures += alpha_blend();
  failures += byte_length(argc, argv);
  failures += slab_range();
  failures += xyz_coords(argc, argv);
  failures += pool_halves();
  failures += spmv_csr();
  failures += halo_smooth();
  failures += early_teardown();
  failures += blas_handoff();
  failures += stack_scratch();
  failures += multigrid_levels(argc, argv);
  failures += opacity_table();
  failures += pivot_peek();
  failures += packed_halo();
  failures += collatz_steps();
  failures += predictor_chain();
  failures += staging_free();
  failures += power_iteration(argc, argv);
  failures += rk_scratch();
  failures += idle_field();
  failures += logistic_growth(argc, argv);
  // LLVM 22's runtime keeps a mapper's entry for good, so this comes last.
  failures += species_mapper();

  // This finding shows that the analysis got through all of the above.
  double idle[100] = {0};
// want unused-map idle
#pragma omp target enter data map(to: idle)
#pragma omp target exit data map(release: idle)
  return failures;
}
