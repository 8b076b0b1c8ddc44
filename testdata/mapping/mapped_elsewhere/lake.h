struct Lake {
  int cells;
  double *depth, *rain, *seepage;
};
extern struct Lake lake;

void lake_open(int cells);
void lake_close(void);
void lake_set_rain(double rate);
void lake_set_seepage(double rate);
void lake_step(void);
double lake_volume(void);
