// A fully measured space, and searching in it.
#pragma once

#include "search/strategy.hpp"

namespace autotune {

/// A file with the time of every variant of a space, as `replay` reads it.
struct Recording {
  Space space;                  ///< nothing but parameters, and one empty size
  std::vector<Config> configs;  ///< in the file's order
  PriorTimes times_us;
  std::vector<std::string> spellings;  ///< of the space's words as JSON, since some may be fractions or lists
};

/// Reads a T4 file or a Kernel Tuner cache, plain or gzipped. Throws InputError.
Recording read_recording(const fs::path& path);

/// The times of those configurations of `other` that `space` has too. Throws InputError if there are none.
PriorTimes as_prior_times(const Recording& other, const Space& space);

/// The configurations that the strategy asks for, in order. It learns their times after each batch.
std::vector<Config> replay(const Recording& recording, const SearchOptions& options, size_t batch,
                           const WarmStart& warm_start = {});

}  // namespace autotune
