// Never called: it must compile and link.
#include "tiled.cuh"
#include "tuned/macro.cuh"
#include "tuned/tiled.cuh"

#ifdef MACRO_OPTION
#error "the options of a kernel that takes macros belong to its own sources"
#endif

bool launch_both(int* out, long long n) {
  return tuned::tiled::launch(out, 0) == cudaSuccess && tuned::macro::launch(out, 0, n) == cudaSuccess;
}
