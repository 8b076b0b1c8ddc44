void relax(int n, double *u);
