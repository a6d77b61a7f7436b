#include "checks/pointer_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace autotune {
namespace {

/// What cudaMalloc gives.
constexpr int64_t full_alignment = 256;
constexpr int64_t widest_vector = 16;

class PointerCheck {
 public:
  PointerCheck(MeasurementQueue& queue, const Space& space, const Device& device, const Config& config,
               const std::vector<Size>& sizes)
      : queue_(queue),
        space_(space),
        device_(device),
        config_(config),
        sizes_(sizes),
        buffers_(space.buffers()) {
    for (size_t i = 0; i < buffers_.size(); ++i) {
      if (buffers_[i]->is_pointer()) needed_[i] = 1;
    }
  }

  PointerNeeds run(bool is_exact) {
    bool loads_vectors = false;
    for (auto& [buffer, needed] : needed_) {
      const int64_t promised = alignment_at(buffer, sizes_.back());
      // A failed run costs a new worker and a passed one next to nothing, so large alignments are tried
      // before small ones.
      const int64_t first = is_exact || (loads_vectors && holds_a_vector(buffer)) ? widest_vector : 1;
      int64_t enough = first;
      while (!passes_with(buffer, enough)) enough = std::max(2 * std::max(enough, promised), widest_vector);
      while (is_exact && enough <= first && enough > promised && passes_with(buffer, enough / 2)) enough /= 2;
      needed = enough > promised ? enough : 1;
      loads_vectors |= needed > 1;
    }
    PointerNeeds needs{.stray_access = find_stray_access()};
    for (const auto& [buffer, needed] : needed_) {
      if (needed > 1) needs.alignments.entries.emplace_back(buffers_[buffer]->name, needed);
    }
    return needs;
  }

 private:
  int64_t alignment_at(size_t buffer, const Size& size) const {
    const Argument& argument = *buffers_[buffer];
    const int64_t stated = argument.align ? argument.align->evaluate(space_.bind(config_, size, device_)) : 1;
    return std::lcm(std::max<int64_t>(stated, 1), std::max(argument.element_alignment(), needed_.at(buffer)));
  }

  bool holds_a_vector(size_t buffer) const {
    return buffers_[buffer]->buffer_bytes(space_.bind(config_, sizes_.back(), device_)) >= widest_vector;
  }

  bool passes_with(size_t buffer, int64_t alignment) {
    needed_[buffer] = alignment;
    return !first_failure({buffer}, Position::Edge::none);
  }

  /// Moves these buffers, and leaves the others where they usually are.
  std::optional<std::pair<Experiment, Outcome>> first_failure(const std::vector<size_t>& moved,
                                                              Position::Edge edge) {
    std::vector<Experiment> experiments;
    for (const Size& size : sizes_) {
      std::vector<Position> positions(buffers_.size());
      for (const size_t buffer : moved) {
        const int64_t alignment = alignment_at(buffer, size);
        if (alignment < full_alignment) positions[buffer] = {alignment, edge};
      }
      if (positions == std::vector<Position>(buffers_.size())) continue;
      experiments.push_back({.config = config_,
                             .size = size,
                             .sampling = {.timed = false},
                             .is_probe = true,
                             .positions = positions});
    }
    return queue_.first_failure(experiments);
  }

  std::optional<std::pair<Size, Outcome>> find_stray_access() {
    const auto pointers = std::views::keys(needed_);
    const std::vector<size_t> all(pointers.begin(), pointers.end());
    for (const Position::Edge edge : {Position::Edge::end, Position::Edge::start}) {
      if (!first_failure(all, edge)) continue;
      for (const size_t buffer : all) {
        const auto failure = first_failure({buffer}, edge);
        if (!failure) continue;
        const std::string cause = fmt::format(
            "it reads {} '{}', which crashes where no memory is mapped there ({}); if the buffer is meant to "
            "be longer, raise its `count`",
            edge == Position::Edge::end ? "past the end of" : "before the start of", buffers_[buffer]->name,
            failure->second.cause);
        return std::pair(failure->first.size, Outcome{.status = Status::out_of_bounds, .cause = cause});
      }
      // Only several misaligned pointers together make it fail.
      for (auto& [buffer, needed] : needed_) needed = full_alignment;
    }
    return std::nullopt;
  }

  MeasurementQueue& queue_;
  const Space& space_;
  const Device& device_;
  const Config& config_;
  const std::vector<Size>& sizes_;
  std::vector<const Argument*> buffers_;
  std::map<size_t, int64_t>
      needed_;  ///< by buffer, for those that the caller passes as pointers; 1 for no need
};

}  // namespace

PointerNeeds check_pointers(MeasurementQueue& queue, const Space& space, const Device& device,
                            const Config& config, const std::vector<Size>& sizes, bool is_exact) {
  return PointerCheck(queue, space, device, config, sizes).run(is_exact);
}

}  // namespace autotune
