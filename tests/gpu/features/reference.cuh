// A source of its own does not get the space's symbols, but can take their buffers as pointers.
#include "kernels.cuh"
