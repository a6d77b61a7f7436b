#undef TUNED_GPU
#define TUNED_GPU h200
#include "tuned_params.h"

int block_of_other_unit() {
  const int* volatile block = &tuned::add::f32::best.block;
  return *block;
}
