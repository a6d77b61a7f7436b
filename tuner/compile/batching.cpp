#include "compile/batching.hpp"

#include <algorithm>
#include <cmath>

namespace autotune {

CompileCost estimate_cost(size_t programs, double seconds, double assembler_seconds) {
  const double on_programs = assembler_seconds > 0 ? std::min(3 * assembler_seconds, seconds) : seconds / 2;
  return {seconds - on_programs, on_programs / static_cast<double>(programs)};
}

void BatchSizer::observe(size_t programs, const CompileCost& cost) {
  if (!cost_) {
    cost_ = cost;
    return;
  }
  cost_->parse_seconds = std::min(cost_->parse_seconds, cost.parse_seconds);
  // Parsing the source takes the same time in every batch, so any time above the shortest parse was spent on
  // the programs, such as on instantiating their templates.
  const double excess =
      programs > 1 ? (cost.parse_seconds - cost_->parse_seconds) / static_cast<double>(programs) : 0;
  cost_->program_seconds = (cost_->program_seconds + cost.program_seconds + excess) / 2;
}

size_t BatchSizer::next(size_t waiting, size_t processes, size_t idle_processes) const {
  const auto count = static_cast<double>(waiting);
  // Batches shrink towards the end, so that all processes finish together.
  const double share =
      std::floor((count + static_cast<double>(processes)) / (1.5 * static_cast<double>(processes)));
  if (!cost_) return static_cast<size_t>(std::clamp(share, 1.0, 2.0));

  constexpr double most = 64;
  const double programs_per_parse = cost_->parse_seconds / cost_->program_seconds;
  const double by_cost =
      std::max((0.5 - cost_->parse_seconds) / cost_->program_seconds, 4 * programs_per_parse);
  // They do not shrink so far that a second round of parsing is needed, or that nearly all the work is
  // parsing.
  const double in_one_round = std::ceil(count / static_cast<double>(idle_processes));
  const double least = std::clamp(in_one_round, programs_per_parse / 16, programs_per_parse);
  return static_cast<size_t>(std::clamp(std::max(std::min(by_cost, share), least), 1.0, most));
}

}  // namespace autotune
