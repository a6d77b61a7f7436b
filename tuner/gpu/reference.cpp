#include "gpu/reference.hpp"

#include <fmt/core.h>

#include <bit>

namespace autotune {
namespace {

/// The inverse of sort_key() for doubles.
double value_of_key(uint64_t key) {
  constexpr uint64_t sign = uint64_t{1} << 63;
  return std::bit_cast<double>((key & sign) != 0 ? key ^ sign : ~key);
}

ValueRange range_of(const Findings& found) {
  return {-value_of_key(found.lowest_key), value_of_key(found.highest_key)};
}

double root_mean_square(double sum_of_squares, const Findings& found, int64_t count) {
  const auto finite = static_cast<double>(count - found.unwritten - found.nonfinite);
  if (finite == 0) return 0;
  // The squares of doubles can overflow, and an infinite scale would let anything pass.
  const auto [lowest, highest] = range_of(found);
  return std::isinf(sum_of_squares) ? std::max(-lowest, highest) : std::sqrt(sum_of_squares / finite);
}

/// Whether the buffer holds random integers from so wide a range that the kernel may be using them as the
/// bytes of another type.
bool has_random_bits(const Buffer& buffer) {
  const ElementTraits& type = traits_of(buffer.type);
  return buffer.is_input() && !type.is_floating() && buffer.fill.is_random() &&
         buffer.fill.high - buffer.fill.low >= std::ldexp(1, 8 * type.bytes - 1) - 1;
}

KernelFailure broken_reference(const std::string& cause) { return {Status::wrong_result, cause}; }

class ResultLearner {
 public:
  explicit ResultLearner(Problem& problem)
      : problem_(problem),
        stream_(problem.stream()),
        workload_(problem.workload()),
        buffers_(problem.buffers()),
        inspector_(problem.inspector()),
        draw_(problem.draw()) {}

  void learn(bool repeats) {
    std::vector<size_t> results;
    for (size_t i = 0; i < workload_.buffers.size(); ++i) {
      const Buffer& buffer = workload_.buffers[i];
      if (!buffer.is_result() || (!buffer.expected && !workload_.reference)) continue;
      results.push_back(i);
      draw_.results[i].values.allocate(stream_.ordinal(), buffer.bytes());
    }
    const ResultSummary inputs = survey_inputs();
    run_reference(poisons[0]);
    for (const size_t i : results) keep_result(i);

    // As an integer, the first poison is a value that the reference could also write. Only a second run tells
    // such an element from an unwritten one.
    has_second_run_ = repeats || std::ranges::any_of(results, [&](size_t i) {
                        return can_be_unwritten(i) &&
                               (!is_floating(workload_.buffers[i].type) || survey(i, false).nonfinite > 0);
                      });
    if (has_second_run_) run_reference(poisons[1]);
    inspector_.clear();
    inspector_.require_no_damage();
    for (const size_t i : results) learn_result(i, inputs);
  }

 private:
  bool can_be_unwritten(size_t buffer) const {
    return !workload_.buffers[buffer].expected && workload_.buffers[buffer].role == Role::output;
  }

  Elements expected_values(size_t buffer) const {
    Elements elements = inspector_.compared_part(buffer);
    elements.address = draw_.results[buffer].values.address();
    return elements;
  }

  ResultSummary survey_inputs() {
    ResultSummary summary;
    if (std::ranges::none_of(workload_.buffers,
                             [](const Buffer& buffer) { return buffer.tolerance.rtol > 0; }) ||
        workload_.size_kind == SizeKind::huge)
      return summary;
    inspector_.clear();
    for (size_t i = 0; i < workload_.buffers.size(); ++i) {
      if (!workload_.buffers[i].is_input()) continue;
      const uint64_t none = 0;
      stream_.run("survey", buffers_.elements(i).count, buffers_.elements(i), none, none, none, none, none,
                  inspector_.findings_address(i));
    }
    const std::span<const Findings> found = inspector_.read();
    for (size_t i = 0; i < workload_.buffers.size(); ++i) {
      if (found[i].sum_of_squares == 0) continue;
      draw_.input_ranges[i] = range_of(found[i]);
      summary.least_input_rms =
          std::min(summary.least_input_rms,
                   root_mean_square(found[i].sum_of_squares, found[i], workload_.buffers[i].count));
      summary.has_sensitivities |=
          is_floating(workload_.buffers[i].type) && (workload_.reference || workload_.default_variant);
    }
    return summary;
  }

  void run_reference(uint64_t poison) {
    if (!workload_.reference) return;
    const ReadyLaunch launch = problem_.bind_launch(*workload_.reference);
    problem_.run(launch, poison);
    stream_.synchronize();
    for (size_t i = 0; i < workload_.buffers.size(); ++i)
      inspector_.clear_unchecked(i, inspector_.compared_part(i));
  }

  void keep_result(size_t buffer) {
    const Bytes values = draw_.results[buffer].values.data();
    if (const std::optional<FileData>& file = workload_.buffers[buffer].expected) {
      stream_.upload(values, *file);
      inspector_.clear_unchecked(buffer, expected_values(buffer));
    } else {
      stream_.copy(values, buffers_.memory(buffer).data());
    }
  }

  Findings survey(size_t buffer, bool finds_gaps) {
    const Elements values = expected_values(buffer);
    const bool is_inout = workload_.buffers[buffer].role == Role::inout;
    inspector_.clear();
    stream_.run("survey", values.count, values, poisons[0],
                finds_gaps ? buffers_.elements(buffer).address : 0, poisons[1],
                is_inout ? buffers_.original(buffer).address : 0,
                draw_.results[buffer].unwritten_mask.address(), inspector_.findings_address(buffer));
    return inspector_.read()[buffer];
  }

  void learn_result(size_t index, ResultSummary summary) {
    const Buffer& buffer = workload_.buffers[index];
    Expectation& expected = draw_.results[index];
    const Findings found = survey(index, has_second_run_ && can_be_unwritten(index));
    if (found.nonfinite > 0 && !buffer.expected && !buffer.tolerance.allow_nonfinite)
      throw nonfinite_failure(buffer, found);
    expected.unwritten = static_cast<int64_t>(found.unwritten);
    summary.written = buffer.count - expected.unwritten;
    summary.rms = root_mean_square(found.sum_of_squares, found, buffer.count);
    summary.change_rms = root_mean_square(found.sum_of_squared_changes, found, buffer.count);
    expected.summary = summary;
    expected.rule = make_rule(buffer, summary, workload_.size_kind);
    if (expected.unwritten > 0) {
      require_coverage(buffer, expected.unwritten);
      expected.unwritten_mask.allocate(stream_.ordinal(), buffer.count);
      survey(index, true);
    }
    inspector_.normalize(index, expected_values(index), expected, poisons[0]);
  }

  KernelFailure nonfinite_failure(const Buffer& buffer, const Findings& found) const {
    const auto bits = std::ranges::find_if(workload_.buffers, has_random_bits);
    const std::string cause =
        bits == workload_.buffers.end()
            ? "an output that it adds to needs `role: inout` and a fill. Otherwise it reads outside an "
              "input, reads unfilled scratch, or gets values from the fills that it cannot handle"
            : fmt::format(
                  "if it reads '{}' as a floating type, those random bytes include NaN codes, so give "
                  "the buffer that type, or a fill without them",
                  bits->name);
    return broken_reference(
        fmt::format("{} of the {} values that it gives '{}' are NaN or infinite; {}. If they are meant, set "
                    "`allow_nonfinite: true`",
                    found.nonfinite, buffer.count, buffer.name, cause));
  }

  static void require_coverage(const Buffer& buffer, int64_t unwritten) {
    if (unwritten == buffer.count && buffer.coverage != Coverage::any) {
      throw broken_reference(fmt::format(
          "it writes nothing to '{}'; check its grid, and the order, values and roles of the arguments",
          buffer.name));
    }
    if (buffer.coverage == Coverage::all) {
      throw broken_reference(fmt::format("it leaves {} of the {} elements of '{}' unwritten", unwritten,
                                         buffer.count, buffer.name));
    }
  }

  Problem& problem_;
  const Stream& stream_;
  const Workload& workload_;
  Buffers& buffers_;
  Inspector& inspector_;
  Draw& draw_;
  bool has_second_run_ = false;
};

}  // namespace

void compute_expected_results(Problem& problem, bool repeats) { ResultLearner(problem).learn(repeats); }

}  // namespace autotune
