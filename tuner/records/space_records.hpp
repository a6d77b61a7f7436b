// One header serves all GPUs, and is built from the present sources. A GPU's record may have been made from
// older sources, so these rules say what of each record still goes into the header.
#pragma once

#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune {

/// Says why a record's rows cannot be used with the present space. Its GPU then counts as untuned.
struct UnusableRecord : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A recorded row, checked against the present space and expressed in its terms.
struct UsableRow {
  Config config;
  Size size;   ///< at which it was tuned; empty in the default's row
  Size first;  ///< the range of sizes that it serves, both ends included
  Size last;
  std::string architecture;     ///< that it was compiled for, such as "sm_90a"
  int oldest_architecture = 0;  ///< code that was built for an older one must not run it
  CostModel cost{};
};

/// The rows of a record, in terms of the space's present definition.
struct UsableRows {
  std::vector<UsableRow> rows;
  Config best;                 ///< across the tuned sizes
  bool replaces_best = false;  ///< whether another GPU barred the record's `best`, so that `best` is another
};

/// All GPUs' records of one space. In each method, `space` is an instance of the newest record's definition.
class SpaceRecords {
 public:
  /// There must be at least one record, and they must outlive this object. Their order breaks ties.
  explicit SpaceRecords(std::vector<const Record*> records);

  const std::vector<const Record*>& all() const { return records_; }
  const Record& newest() const { return *newest_; }

  /// Throws UnusableRecord if the kernel's interface has changed since the record was made, if any of its
  /// rows is no longer valid, or if another GPU has seen one of them fail with the present sources.
  UsableRows usable_rows(const Space& space, const Record& record) const;

  /// What an untuned GPU gets: the space's default, unless a GPU found that wrong and recorded another.
  UsableRow default_row(const Space& space) const;

  /// The alignments and size limits that any GPU's checks found for these variants. They are properties of
  /// the source, so they apply on all GPUs. A finding from older sources stays until a check with the present
  /// sources has covered the same sizes.
  std::multimap<Config, ShippedCode> findings(const Space& space, const std::set<Config>& variants) const;

  /// Whether any GPU found that `launch` must fill the scratch buffers every time.
  bool fills_scratch(const Space& space) const;

  /// The records whose common_build_options() differ from the newest's. One build serves all GPUs, so there
  /// should be none.
  std::vector<const Record*> with_other_build_options() const;

 private:
  void require_none_failing(const InstanceRecord& tuned) const;
  void keep_best_within_bars(const Space& space, const Record& record, UsableRows& usable) const;
  Config default_variant(const Space& space) const;

  std::vector<const Record*> records_;
  const Record* newest_;
};

/// The record's build options on one line, without those that name a GPU.
std::string common_build_options(const Record& record);

}  // namespace autotune
