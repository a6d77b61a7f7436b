#include <cstdio>

#include "tuned_params.h"

// Each of the macro kernel's generated sources counts itself here, if it is part of the program.
extern "C" {
int programs = 0;
}

int main() { std::printf("tile %d, %d programs\n", tuned::tiled::best.tile, programs); }
