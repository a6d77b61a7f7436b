// A record holds the results of tuning one space on one model of GPU: out/records/<gpu>/<space>.json. The
// header is generated from the records alone. They hold no date or machine path, so that they can be kept in
// git, and each GPU has its own file, so that machines which retune at the same time do not conflict.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "records/cost_model.hpp"
#include "trial/device.hpp"
#include "trial/insight.hpp"
#include "trial/trial.hpp"

namespace autotune {

inline constexpr int record_format = 1;
/// Increase this when the correctness checks change. Rows that passed or failed earlier checks are then
/// checked again.
inline constexpr int checks_revision = 3;

/// The fastest correct variant at one tuned size.
struct Winner {
  Settings size;
  Settings parameters;
  double time_us = 0;
  double error_us = 0;  ///< half the width of the 95% confidence interval
  double default_time_us = 0;
  std::string output_hash;  ///< empty if the output's bits differ from launch to launch
  double baseline_us = 0;   ///< the best time at this size, since a regression was last accepted
  Insight insight;
};

/// The variant that the header selects for a range of sizes around one tuned size. The ranges of a record's
/// rows cover all sizes and do not overlap. But in a space with shapes, each row's range is just one of them,
/// and all other sizes go to the row with the lowest `cost` there.
struct Row {
  Settings size;
  Settings parameters;
  Settings from;    ///< inclusive lower bounds; a size that is not named has none
  Settings below;   ///< exclusive upper bounds, likewise
  double loss = 0;  ///< against the winner of `size`: 0.01 is 1% slower
  CostModel cost{};

  bool operator==(const Row&) const = default;
};

/// How far the header's choice is behind the fastest variant that was measured, at shapes that were not used
/// to make the choice. 0.01 is 1% slower.
struct HeldOutLoss {
  int shapes = 0;
  double mean = 0;  ///< by the shapes' weights
  double worst = 0;

  bool operator==(const HeldOutLoss&) const = default;
};

/// The largest sizes that a variant may serve, because a check saw it give wrong results beyond them.
struct SizeLimits {
  Settings sizes;            ///< the largest value of each size that is named
  int64_t buffer_bytes = 0;  ///< the most in any one buffer; 0 for no limit
  /// If set, it was not checked with buffers larger than this, though it still serves them.
  int64_t unchecked_bytes = 0;

  /// Whether this check used only buffers too small to reach the index overflow that an earlier check found.
  bool leaves_open(const SizeLimits& earlier) const {
    return buffer_bytes == 0 && unchecked_bytes > 0 && unchecked_bytes < earlier.buffer_bytes / 8 * 9;
  }
  bool has_bar() const { return buffer_bytes > 0 || !sizes.entries.empty(); }
  /// Whether these limits allow all that the others do, and were seen to allow more.
  bool reaches_beyond(const SizeLimits& others) const;
  bool operator==(const SizeLimits&) const = default;
};

/// The resource use and the restrictions of a variant that is in the header, or that has a bar.
struct ShippedCode {
  Settings parameters;
  std::vector<Resources> kernels;  ///< for each step
  /// The oldest architecture for which a build may compile it, such as 80. It gave right results as compiled
  /// for that one. 0 if it was only checked as compiled for the GPU's own.
  int oldest_architecture = 0;
  Settings alignments{};  ///< in bytes, of the pointers that need more than the space promises
  SizeLimits limits{};
};

/// The part of a record for one instance of the space.
struct InstanceRecord {
  std::string instance;  ///< empty in a space without `instances`
  Settings default_parameters;
  Settings best;         ///< the best across the tuned sizes, and valid at all of them
  double best_loss = 0;  ///< at its worst size
  std::vector<Winner> winners;
  std::vector<Row> rows;
  /// Variants from other GPUs' stale records that fail with the current sources.
  std::vector<Settings> failing{};
  std::vector<ShippedCode> code{};
  bool fills_scratch = false;  ///< `launch` must refill the scratch, since one row's leftovers break another
  int checks = 0;              ///< the checks_revision that the rows have passed
  bool lacks_sanitizer = false;  ///< compute-sanitizer could not check the rows; the next run tries again
  HeldOutLoss held_out{};

  /// Whether its rows are chosen by their costs.
  bool has_costs() const { return !rows.empty() && !rows.front().cost.empty(); }
  /// Whether the variant is a row, the default or `best`.
  bool ships(const Settings& parameters) const;
};

/// What the measurements depended on, besides the GPU and the space's definition.
struct Fingerprint {
  /// The hashes of the source, its includes and the data files, by path from the space. A library outside the
  /// project has its absolute path.
  FileHashes files;
  std::string toolkit;  ///< the version of `compiler`
  std::string driver;
  std::string compiler{};  ///< whose code the winners were checked and timed with; if empty, NVRTC's
  std::vector<std::string> build_options{};  ///< BuildSettings::recorded_options
  bool back_to_back = false;                 ///< how the launches were timed

  std::string_view compiler_name() const { return compiler.empty() ? name_of(Compiler::nvrtc) : compiler; }
  bool operator==(const Fingerprint&) const = default;
};

/// What one model of GPU has learnt about one space. docs/output.md gives its format.
struct Record {
  std::string space;
  Device gpu;
  /// Increases when the space or its files change or move. Of a space's records, the one with the highest
  /// revision has the current definition.
  int revision = 1;
  std::string space_file;  ///< from the output folder
  std::string definition;  ///< SpaceFile::definition
  Fingerprint fingerprint;
  /// For a kernel that takes macros: the system headers that are included before the macros are defined.
  std::vector<std::string> system_includes;
  std::vector<std::string> build_folders{};  ///< BuildSettings::recorded_folders
  std::vector<InstanceRecord> instances;
  /// Made by a shard or a disturbed run. Its rows are correct but may not be the fastest, so the next
  /// complete and undisturbed run replaces it.
  bool is_provisional = false;

  /// Null if there is none.
  const InstanceRecord* find_instance(const std::string& instance) const;
  /// Whether the definition is the same, and no file that both records list differs. One may list more files
  /// than the other, if only it has tried the variants that include them.
  bool has_same_sources(const Record& other) const;
  /// The least revision that a later record of this space may have.
  int next_revision(const Record& later) const { return revision + (has_same_sources(later) ? 0 : 1); }
};

/// The files of `before` whose content differs in `after`. They are also matched by name alone, since a file
/// outside the checkout may be in another folder on each machine.
std::vector<std::string> edited_files(const FileHashes& before, const FileHashes& after);

/// The `files` that have no match in `others`. A match has the same name and content, in any folder.
FileHashes unmatched_files(const FileHashes& files, const FileHashes& others);

/// Every record under `out`, or only the files named after one space, ordered by space and GPU. Throws
/// InputError if a record is damaged, or has a newer format than this autotune can read.
std::vector<Record> read_records(const fs::path& out, const std::optional<std::string>& space = {});

/// Whether the two are the same hardware, and so share a record.
bool same_model(const Device& a, const Device& b);

/// A suffix for a GPU's name, such as " (114 SMs, sm_90)", if another model among the records has the same
/// name. Otherwise empty.
std::string namesake_note(const Device& gpu, const std::vector<Record>& records);

/// Null if there is none.
const Record* find_record(const std::vector<Record>& records, const std::string& space, const Device& gpu);

std::map<std::string, std::vector<const Record*>> group_by_space(const std::vector<Record>& records);

/// A record of the same space and model of GPU as an earlier one, or null if there is none.
const Record* find_duplicate(const std::vector<Record>& records);

/// The record with the highest revision. All must be of one space, and there must be at least one.
const Record& newest_of(const std::vector<const Record*>& records);
const Record& newest_of(const std::vector<Record>& records);

/// The space as the record defines it, as if its file were at `path`. Its tuned sizes are the record's.
SpaceFile recorded_space(const Record& record, const fs::path& path);

/// The index of the row that the header takes at this size, among rows with costs. Nothing if none is valid
/// there.
std::optional<size_t> cheapest_row(const Space& space, const std::vector<Row>& rows, const Size& size,
                                   const Device& device);

/// The absolute path at which a record in the output folder `out` expects its space.
fs::path space_path(const fs::path& out, const Record& record);

/// Writes the record over that of the same space and model of GPU. Returns whether the file changed.
bool write_record(const fs::path& out, const Record& record);

/// Whether write_record() would change nothing.
bool is_written(const fs::path& out, const Record& record);

}  // namespace autotune
