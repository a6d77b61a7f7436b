// The one variant that `run` and `profile` are about.
#pragma once

#include "cli/arguments.hpp"
#include "space/space.hpp"

namespace autotune {

/// As --instance says, or else the first.
const Space& chosen_instance(const SpaceFile& file, const Arguments& arguments);

/// The variant and size that `run` or `profile` is asked for.
struct ChosenVariant {
  Config config;
  Size size;
  Config default_config;
  std::string title;  ///< "reduce with block_size=256 at n=4096"
};

/// The winner at the chosen size, or else `best` or the default, changed as --set says. Throws InputError if
/// the space does not allow it.
ChosenVariant chosen_variant(const Space& space, const Device& device, const Arguments& arguments);

}  // namespace autotune
