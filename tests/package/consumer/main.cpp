#include <cstdio>

#include "tuned_params.h"

int main() { std::printf("tile %d\n", tuned::tiled::best.tile); }
