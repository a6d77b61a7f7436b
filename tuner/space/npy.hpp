#pragma once

#include "space/space.hpp"

namespace autotune {

/// Reads the header of a `.npy` file; a raw file holds just its elements. Throws InputError unless the file
/// holds all its elements, in C order, little-endian and of this type.
FileData locate_data(const DataFile& file, ElementType type);

}  // namespace autotune
