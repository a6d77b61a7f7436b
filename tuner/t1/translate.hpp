// T1 is the tuning format of Kernel Tuner and KTT. A T1 file is translated to YAML text, which the ordinary
// reader then reads. So using a T1 file directly is the same as using what `autotune import` prints.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "space/document.hpp"

namespace autotune::t1 {

/// A T1 file translated into a space's YAML, with the T1 field that each line came from.
struct Translation {
  std::string yaml;
  std::vector<Location> origins;  ///< for each line, the T1 file and field

  /// Parses the YAML. Each node's location is the T1 field that it came from.
  SpaceNode load() const;
};

/// Whether the text is JSON with a top-level ConfigurationSpace, which no schema, record or space has.
bool is_t1(const std::string& text, const fs::path& path);

/// A mistake in ConfigurationSpace throws InputError. A mistake in KernelSpecification, or a feature that
/// cannot be tuned, is listed under `unsupported` instead, so that the variants can still be counted.
Translation translate(const std::string& text, const fs::path& path);

}  // namespace autotune::t1
