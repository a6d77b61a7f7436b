// Reads `sizes`, which may hold lists, ranges or the name of a file.
#pragma once

#include "reader/instance_reading.hpp"
#include "reader/shapes_file.hpp"
#include "space/shapes.hpp"

namespace autotune {

/// What `sizes` says, before the tuner has picked any.
struct GivenSizes {
  Location where{};
  std::vector<Size> listed{};
  std::vector<SizeRange> ranges{};
  std::optional<ShapesFile> file{};
  bool takes_all_columns = false;  ///< of the file
};

/// Also sets Space::size_names.
GivenSizes read_sizes(Reading& reading, SpaceNode& node);

/// Reads a list or a grid of the sizes that the space has named.
std::vector<Size> read_listed_sizes(const Reading& reading, SpaceNode& node);

/// Sets Space::sizes and Space::shapes. It needs the space's `requires` and `measure.where`. When a recorded
/// definition is read, ranges and files give no sizes.
void choose_sizes(Reading& reading, const GivenSizes& given);

}  // namespace autotune
