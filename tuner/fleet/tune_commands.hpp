// The command lines with which one search is split among several runs of this program.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace autotune {

using Words = std::vector<std::string>;

/// Makes `autotune tune` command lines. The caller adds --out, --device and --jobs.
class TuneCommands {
 public:
  /// The values of each option, by its name without the dashes. A flag has none.
  using Options = std::map<std::string, Words>;

  /// The options must be valid for `tune`.
  TuneCommands(Words spaces, Options options) : spaces_(std::move(spaces)), options_(std::move(options)) {}

  /// The whole search in one run.
  Words whole() const { return command_with(options_); }
  /// One of `shards` runs that only store trials. The caller adds --shard.
  Words shard(size_t shards) const;
  /// Races the fastest variants of all shards. It searches further only if `keeps_searching` is set, which is
  /// for when a shard has failed.
  Words finals(bool keeps_searching = false) const;

 private:
  Words command_with(const Options& options) const;

  Words spaces_;
  Options options_;
};

}  // namespace autotune
