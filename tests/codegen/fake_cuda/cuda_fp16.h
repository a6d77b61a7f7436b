// Stands in for the toolkit's, which the host compiler need not find.
#pragma once

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the name is CUDA's
struct __half {
  unsigned short bits;
};
