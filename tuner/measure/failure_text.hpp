// The messages for failures.
#pragma once

#include <string>

#include "space/space.hpp"
#include "trial/outcome.hpp"

namespace autotune {

/// The command that runs this variant at this size.
std::vector<std::string> run_words(const fs::path& space_file, const std::string& instance,
                                   const Settings& parameters, const Settings& size);
/// The same for a shell.
std::string reproduction(const fs::path& space_file, const std::string& instance, const Settings& parameters,
                         const Settings& size);

/// "the reference", or what stands in for it.
std::string reference_title(const Space& space);

/// For a T1 file, a sentence on how to apply a remedy that names a space's keys. Otherwise nothing.
std::string t1_advice(const Space& space);

/// Throws InputError if the device would refuse to launch the workload's reference or checker.
void require_launchable_helpers(const Space& space, const Workload& workload, const Size& size,
                                const Device& device);

/// Ends a run whose buffers or reference could not be made ready at this size.
[[noreturn]] void throw_setup_failure(const Space& space, const Size& size, const Outcome& outcome);

}  // namespace autotune
