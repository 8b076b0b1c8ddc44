// The preprocessor hides a definition from the device compile.
#include <math.h>

double sound_speed(double pressure, double density);

#if !defined(__NVPTX__) && !defined(__AMDGCN__)
double sound_speed(double pressure, double density) { return sqrt(2.0 * pressure / density); }
#endif

static double signal_speed(double u, double pressure, double density) {
// want undefined-device-symbol sound_speed
  return fabs(u) + sound_speed(pressure, density);
}

int main(void) {
  double fastest = 0.0;
#pragma omp target teams distribute parallel for reduction(max: fastest)
  for (int i = 0; i < 100; i++)
    fastest = fmax(fastest, signal_speed(i, 2.0, 1.0));
  return fastest != 101.0;
}
