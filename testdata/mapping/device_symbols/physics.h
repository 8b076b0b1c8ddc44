#pragma omp declare target
double conductivity(double t);
extern double reference;
#pragma omp end declare target

double emissivity(double t);
double describe(double t);
