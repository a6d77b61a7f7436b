#include "measure/dry_run.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/hash.hpp"
#include "measure/failure_text.hpp"
#include "measure/macro_check.hpp"
#include "space/code.hpp"
#include "space/resolve.hpp"

namespace autotune {
namespace {

void compile_each(const Space& space, const std::vector<CheckedProgram*>& programs,
                  SpaceCompiler& space_compiler, Compiler compiler, EventLoop& loop,
                  const Observer& observer) {
  constexpr size_t most_outstanding = 4096;
  Progress progress{
      .title = space.title(), .phase = "compiling", .total = static_cast<double>(programs.size())};
  size_t done = 0;
  for (size_t requested = 0; done < programs.size(); loop.wait(done < requested ? 0.1 : 0)) {
    for (; requested < programs.size() && requested - done < most_outstanding; ++requested) {
      CheckedProgram& program = *programs[requested];
      space_compiler.request(space_compiler.program(program.config, compiler),
                             [&program, &done, steps = space.steps.size()](const CompilePool::Result& code) {
                               program = {program.config, code->status, code->cause, code->kernels};
                               if (code->status == Status::ok) program.kernels.resize(steps);
                               ++done;
                             });
    }
    space_compiler.dispatch();
    progress.done = static_cast<double>(done);
    observer.progress(progress);
  }
}

}  // namespace

DryRun::DryRun(const Space& space, const Device& device)
    : space_(space), device_(device), default_(default_config(space, device)), valid_(space, device) {
  for (const Size& size : space.sizes) {
    require_launchable_helpers(space, resolve_workload(space, default_, size, device), size, device);
  }
  // Evaluates every variant if that takes only milliseconds. Otherwise it evaluates each value of each
  // parameter, with the default's values for the others.
  constexpr double most_evaluations = 20'000;
  if (valid_.count_if_quick().value_or(HUGE_VAL) * static_cast<double>(space.sizes.size()) <=
      most_evaluations) {
    valid_.for_each([&](const Config& config) {
      evaluate(config);
      return true;
    });
    return;
  }
  for (size_t i = 0; i < default_.size(); ++i) {
    Config config = default_;
    for (const int64_t value : space.parameters[i].values) {
      config[i] = value;
      evaluate(config);
    }
  }
}

void DryRun::evaluate(const Config& config) const {
  for (const Size& size : space_.sizes) {
    if (!is_valid_at(space_, config, size, device_)) continue;
    resolve_launch(space_, config, size, device_);
    define_lines(space_, config, device_);
    register_cap(space_, config, device_);
    const std::vector<int64_t> values = space_.bind(config, size, device_);
    for (const auto* amount : {&space_.measure.bytes, &space_.measure.flops}) {
      if (*amount) (*amount)->evaluate_real(values);
    }
    for (const Argument& argument : space_.arguments) {
      if (argument.align) argument.align->evaluate(values);
    }
  }
}

DryRun::Compilation DryRun::compile(EventLoop& loop, CompilePool& pool, bool all,
                                    const Observer& observer) const {
  SpaceCompiler space_compiler(pool, space_, device_, default_);
  space_compiler.require_shared_code();
  check_macros(space_, device_, default_, space_compiler, observer.warn);
  if (!all) return {space_compiler.compilers(), {}};

  std::vector<CheckedProgram> programs;
  std::set<std::string> seen;
  valid_.for_each([&](const Config& config) {
    const Program program = space_compiler.program(config, space_compiler.search_compiler());
    if (seen.insert(hash_of_all({program.unit.text, std::to_string(program.unit.register_cap),
                                 hash_of_all(program.kernels)}))
            .second)
      programs.push_back({config});
    return true;
  });
  std::vector<CheckedProgram*> pending;
  std::ranges::transform(programs, std::back_inserter(pending),
                         [](CheckedProgram& program) { return &program; });
  compile_each(space_, pending, space_compiler, space_compiler.search_compiler(), loop, observer);
  if (!space_.compiler) {
    std::erase_if(pending,
                  [](const CheckedProgram* program) { return program->status != Status::compile_error; });
    compile_each(space_, pending, space_compiler, space_compiler.final_compiler(), loop, observer);
  }
  return {space_compiler.compilers(), std::move(programs)};
}

}  // namespace autotune
