#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace autotune {

enum class Status : uint8_t { ok, compile_error, over_limit, wrong_result, out_of_bounds, crash, timeout };

inline constexpr std::array<std::string_view, 7> status_names{
    "ok", "compile_error", "over_limit", "wrong_result", "out_of_bounds", "crash", "timeout"};

constexpr std::string_view name_of(Status status) { return status_names.at(static_cast<size_t>(status)); }

/// Whether this status at one size rules a variant out at all sizes. A limit holds only where it is met,
/// since the launcher checks limits too.
constexpr bool disqualifies(Status status) { return status != Status::ok && status != Status::over_limit; }

enum class Purpose : uint8_t {
  measure,
  survey,      ///< launch nothing of the variant's, and only give Outcome::ceilings
  plain,       ///< launch it once for a profiler or sanitizer, with no check, time or deadline
  stress,      ///< check it on other inputs, guard zones and shared memory, with no time
  blind_spots  ///< launch nothing of the variant's, and only find out which faults the check would miss
};

/// The most that a GPU was seen to do, not counting the launch. Zeros where that could not be measured.
struct Ceilings {
  double gb_per_s = 0;     ///< reading its memory
  double gflop_per_s = 0;  ///< FP32, with a multiply-add as two
  double launch_us = 0;    ///< an empty kernel's time
};

/// How to measure a variant. Its first launch is checked and warms it up. Timed launches follow, of which the
/// last is checked too, since it starts from the scratch buffers that the others left.
struct Sampling {
  int samples = 0;
  double budget_us = 0;   ///< if set, fewer samples are taken when they would need longer, but at least two
  double give_up_us = 0;  ///< if set and the first launch takes longer, its time is the only sample
  bool check_every_launch = false;  ///< so they are not launched back to back
  bool timed = true;   ///< otherwise there are no gates, evictions or probes, and the samples are only rough
  bool probe = false;  ///< look for a disturbance now, whenever the last look was
  Purpose purpose = Purpose::measure;
};

/// What became of one variant at one size.
struct Outcome {
  Status status = Status::ok;
  std::string cause;  ///< one line
  /// The status is not the variant's: the buffers could not be set up, or the reference failed.
  bool setup_failed = false;
  bool out_of_memory = false;
  std::vector<double> samples_us;
  std::string output_hash;  ///< with check_every_launch, if the first and last launch gave the same bits
  std::string disturbance;  ///< why the samples cannot be trusted, if so
  std::vector<int64_t> unwritten;  ///< for each buffer, the elements that the reference leaves alone
  double setup_seconds = 0;
  Ceilings ceilings{};
  std::vector<double> scales{};   ///< for each result, the size of the numbers behind it or behind its change
  double run_seconds = 0;         ///< for the launches and their checks
  bool passes_untouched = false;  ///< doing nothing would pass the check
  bool passes_other_inputs = false;  ///< the results for other inputs would
  std::string obstacle_to_runs{};    ///< why launches that were to be timed back to back were timed singly
};

}  // namespace autotune
