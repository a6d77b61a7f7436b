// Reads the CSV file of `sizes: {file: ...}`, as spreadsheets and logs write it.
#pragma once

#include <map>

#include "space/space.hpp"

namespace autotune {

/// The shapes that a program launches, and how often.
struct ShapesFile {
  /// All lines with one shape.
  struct Traffic {
    double weight = 0;
    int line = 0;  ///< the first of them
  };

  fs::path path;
  Location header{};
  std::vector<std::string> columns{};  ///< those that are sizes
  std::map<Size, Traffic> shapes{};    ///< without those of weight 0

  /// A hash of the shapes and their weights. How the file spells and orders them does not affect it.
  std::string digest() const;
};

/// With no `columns`, every named column but `weight` is a size. Throws InputError.
ShapesFile read_shapes_file(const fs::path& path, const std::vector<std::string>& columns);

}  // namespace autotune
