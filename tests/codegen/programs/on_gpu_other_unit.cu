#define TUNED_GPU no_such_gpu  // which `launch` ignores

#include "stamp.cuh"
#include "tuned/stamp.cuh"

cudaError_t stamp_from_other_unit(int* out, long long n) { return tuned::stamp::i32::launch(out, n); }
