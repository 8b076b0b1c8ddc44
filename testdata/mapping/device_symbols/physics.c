#include "physics.h"

double reference = 300.0;

double conductivity(double t) { return t / reference; }

double emissivity(double t) { return t > reference ? 0.9 : 0.8; }

double describe(double t) { return conductivity(t) + emissivity(t); }
