// T1, the tuning format of Kernel Tuner and KTT. A T1 file becomes YAML text, which the ordinary reader
// takes, so that importing one and using it directly cannot differ.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "space/document.hpp"

namespace autotune::t1 {

struct Translation {
  std::string yaml;
  std::vector<Location> origins;  ///< for each line, the T1 file and field

  /// The YAML, with the origins as its locations.
  SpaceNode load() const;
};

/// Whether it has a ConfigurationSpace at its top, as no schema, record or space written in JSON does.
bool is_t1(const std::string& text, const fs::path& path);

/// A mistake in the configuration space throws InputError. One in the kernel's specification, like whatever
/// cannot be tuned, is listed under `unsupported`, so that the space still counts.
Translation translate(const std::string& text, const fs::path& path);

}  // namespace autotune::t1
