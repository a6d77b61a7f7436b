#include "gpu/problem.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstddef>

namespace autotune {
namespace {

double root_mean_square(const Findings& found, int64_t count) {
  const auto finite = static_cast<double>(count - found.unwritten - found.nonfinite);
  // The squares of doubles can overflow, and an infinite scale would let anything pass.
  return finite == 0
             ? 0
             : std::min(std::sqrt(found.sum_of_squares / finite), std::bit_cast<double>(found.largest_bits));
}

KernelFailure broken_reference(const std::string& cause) { return {Status::wrong_result, cause}; }

}  // namespace

Problem::Problem(const Stream& stream, Modules& modules, const Workload& workload)
    : stream_(stream),
      modules_(modules),
      workload_(workload),
      buffers_(stream, modules, workload),
      inspector_(stream, buffers_),
      expectations_(workload.buffers.size()) {
  if (workload.reference) buffers_.allocate(workload.reference->allocations);
  const std::vector<double> scales = typical_scales();
  buffers_.fill_inputs(0);
  inspector_.remember_inputs();
  if (!workload.setup.empty()) require_repeatable_setup();
  for (size_t i = 0; i < expectations_.size(); ++i) {
    const Buffer& buffer = workload.buffers[i];
    if (!buffer.is_result()) continue;
    expectations_[i].values.emplace(stream.ordinal(), buffer.bytes());
    expectations_[i].atol = buffer.tolerance.atol.value_or(buffer.tolerance.rtol * scales[i]);
  }
  learn_results();
}

Routine Problem::admit(const Launch& launch) {
  if (buffers_.allocate(launch.allocations)) {
    buffers_.fill_inputs(0);
    inspector_.remember_inputs();
  }
  buffers_.fill_scratch();
  return {stream_, modules_, buffers_, launch};
}

/// The inputs are made again after a variant has damaged them, and must then be the same.
void Problem::require_repeatable_setup() try {
  buffers_.fill_inputs(0);
  inspector_.require_no_damage();
  inspector_.clear();
} catch (const KernelFailure& failure) {
  throw KernelFailure(failure.status(), failure.status() == Status::wrong_result
                                            ? "the set-up gives other inputs each time; make it deterministic"
                                            : fmt::format("in the set-up, {}", failure.what()));
}

void Problem::run_reference(uint64_t poison) {
  const Routine routine = admit(*workload_.reference);
  buffers_.restore_inouts();
  buffers_.poison_outputs(poison);
  routine.write_symbols();
  routine.run();
  routine.read_symbols();
}

Findings Problem::survey(size_t buffer, Bytes values, bool can_be_unwritten) {
  Elements elements = buffers_.elements(buffer);
  const uint64_t second = can_be_unwritten ? elements.address : 0;
  const auto& mask = expectations_[buffer].unwritten_mask;
  elements.address = values.address;
  inspector_.clear();
  stream_.run("survey", elements.count, elements, poisons[0], second, poisons[1],
              mask ? mask->data().address : 0, inspector_.findings_address(buffer));
  return inspector_.read()[buffer];
}

// A sum of zero-mean data can land near 0 by chance, while its rounding errors stay as large as ever. An
// output of many elements shows its scale by itself; one of few needs other inputs to show it.
std::vector<double> Problem::typical_scales() {
  constexpr int other_draws = 2;
  const auto needs_scale = [](const Buffer& buffer) {
    return buffer.is_result() && buffer.count < 16 && buffer.tolerance.rtol > 0 && !buffer.tolerance.atol;
  };
  const auto is_random = [](const Buffer& buffer) {
    return buffer.fill.kind == Fill::Kind::normal || buffer.fill.kind == Fill::Kind::uniform;
  };
  const std::vector<Buffer>& buffers = workload_.buffers;
  std::vector<double> scales(buffers.size());
  if (!workload_.reference || std::ranges::none_of(buffers, needs_scale) ||
      std::ranges::none_of(buffers, is_random))
    return scales;
  for (int draw = 1; draw <= other_draws; ++draw) {
    buffers_.fill_inputs(draw);
    run_reference(poisons[0]);
    for (size_t i = 0; i < buffers.size(); ++i) {
      if (!needs_scale(buffers[i])) continue;
      const double rms = root_mean_square(survey(i, buffers_.memory(i).data(), false), buffers[i].count);
      scales[i] = std::sqrt((scales[i] * scales[i] * (draw - 1) + rms * rms) / draw);
    }
  }
  return scales;
}

void Problem::learn_results() {
  if (workload_.reference) {
    run_reference(poisons[0]);
    for (size_t i = 0; i < expectations_.size(); ++i) {
      if (expectations_[i].values) stream_.copy(expectations_[i].values->data(), buffers_.memory(i).data());
    }
    run_reference(poisons[1]);
    inspector_.require_no_damage();
  }
  for (size_t i = 0; i < expectations_.size(); ++i) {
    if (expectations_[i].values) learn_result(i);
  }
  if (!workload_.reference) return;

  require_some_effect();
  inspector_.clear();
  inspector_.compare_results(expectations_, poisons[1]);
  inspector_.read();
  if (const auto mismatch = inspector_.mismatch()) {
    throw broken_reference(
        fmt::format("its results differ between two launches ({}); an output that it adds to or reads needs "
                    "`role: inout` and a fill, or else it has a race",
                    *mismatch));
  }
}

void Problem::learn_result(size_t index) {
  const Buffer& buffer = workload_.buffers[index];
  Expectation& expected = expectations_[index];
  const Bytes values = expected.values->data();
  if (buffer.expected) stream_.upload(values, *buffer.expected);
  const Findings found = survey(index, values, !buffer.expected && buffer.role == Role::output);
  expected.rms = root_mean_square(found, buffer.count);
  expected.unwritten = static_cast<int64_t>(found.unwritten);

  if (found.nonfinite > 0 && !buffer.expected && !buffer.tolerance.allow_nonfinite) {
    throw broken_reference(
        fmt::format("{} of the {} values that it gives '{}' are NaN or infinite; an output that it adds to "
                    "needs `role: inout` and a fill. "
                    "Else it reads outside an input or unfilled scratch, or the fills do not suit it. If "
                    "they are meant, set `allow_nonfinite: true`",
                    found.nonfinite, buffer.count, buffer.name));
  }
  if (expected.unwritten == 0) return;
  if (expected.unwritten == buffer.count && buffer.coverage != Coverage::any) {
    throw broken_reference(fmt::format(
        "it writes nothing to '{}'; check its grid, and the order, values and roles of the arguments",
        buffer.name));
  }
  if (buffer.coverage == Coverage::all) {
    throw broken_reference(fmt::format("it leaves {} of the {} elements of '{}' unwritten",
                                       expected.unwritten, buffer.count, buffer.name));
  }
  expected.unwritten_mask.emplace(stream_.ordinal(), buffer.count);
  survey(index, values, true);
}

/// Where all results are inout, poison cannot show that nothing was written.
void Problem::require_some_effect() {
  inspector_.clear();
  const Buffer* witness = nullptr;
  for (size_t i = 0; i < expectations_.size(); ++i) {
    const Buffer& buffer = workload_.buffers[i];
    if (buffer.role == Role::output) return;
    if (buffer.role != Role::inout) continue;
    if (buffer.count > 0 && buffer.coverage == Coverage::some) witness = &buffer;
    stream_.run_over("hash_bytes", buffers_.original(i),
                     inspector_.findings_address(i) + offsetof(Findings, first_hash));
  }
  inspector_.hash_results(false);
  inspector_.read();
  if (witness != nullptr && !inspector_.results_hash().empty()) {
    throw broken_reference(fmt::format(
        "it writes nothing new to '{}'; check its grid, the fills, and the order and values of the arguments",
        witness->name));
  }
}

}  // namespace autotune
