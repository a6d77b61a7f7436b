// The command lines with which one search is split among runs of this program.
#pragma once

#include "cli/arguments.hpp"

namespace autotune {

using Words = std::vector<std::string>;

/// Spells out the tuning that `arguments` ask for, or a part of it. The caller adds --out, --device and
/// --jobs.
class ChildRuns {
 public:
  /// Throws InputError for a bad option or space, which every run would otherwise report.
  explicit ChildRuns(const Arguments& arguments);

  Words whole() const { return words_for(arguments_); }
  /// Stores trials only. It lacks --shard, whose value a job learns when it runs.
  Words shard(size_t shards) const;
  /// Races the shards' leaders. It searches no further, unless a shard has left its share undone.
  Words finals(bool keeps_searching = false) const;

 private:
  static Words words_for(const Arguments& arguments);

  Arguments arguments_;
};

}  // namespace autotune
