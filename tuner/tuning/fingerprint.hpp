#pragma once

#include "compile/includes.hpp"
#include "compile/program.hpp"
#include "space/space.hpp"
#include "store/record.hpp"
#include "worker/protocol.hpp"

namespace autotune {

Fingerprint fingerprint_of(const Space& space, const SourceFiles& sources, const Toolkit& toolkit,
                           const Hello& gpu);

/// A hash of all that a trial depends on. Adding values to a parameter, or adding sizes, leaves it the same.
std::string study_key(const Space& space, const std::string& definition, const Config& default_config,
                      const Device& device, const Fingerprint& fingerprint);

}  // namespace autotune
