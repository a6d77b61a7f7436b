#include "measure/space_compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "compile/signature_check.hpp"
#include "space/code.hpp"

namespace autotune {
namespace {

KernelRef kernel_in(const Compiled& compiled, size_t index) {
  return {compiled.binary->hash, compiled.kernels.at(index).symbol};
}

}  // namespace

SpaceCompiler::SpaceCompiler(CompilePool& pool, const Space& space, const Device& device,
                             const Config& default_config)
    : pool_(pool),
      space_(space),
      device_(device),
      default_config_(default_config),
      default_instantiation_(space.instantiation_of(default_config)),
      choice_(available_compilers(pool, space, device)),
      sources_(space, device, default_config, pool.hasher()) {
  constexpr auto first = CompilePool::Priority::first;
  pool.reset();
  pool.set_time_limit(space.measure.compile_timeout_seconds);
  const Toolkit quickest = choice_.search;
  const auto helper_programs = [&](const Toolkit& toolkit) {
    std::vector<Program> programs;
    for (const Helper* helper : space.helpers()) programs.push_back(sources_.helper(*helper, toolkit));
    return programs;
  };
  std::vector<std::pair<Program, CompilePool::Result*>> generators;
  for (size_t i = 0; const Argument* buffer : space.buffers()) {
    if (buffer->fill.kind == Fill::Kind::generated)
      generators.emplace_back(sources_.generator(fill_source(space, *buffer), quickest), &fills_[i]);
    if (buffer->checked)
      generators.emplace_back(sources_.generator(mask_source(space, *buffer), quickest), &masks_[i]);
    ++i;
  }
  // All start at once. The pool keeps what it has compiled, so asking again below only waits for it.
  const auto ignore = [](const CompilePool::Result& /*code*/) {};
  for (const auto& [program, code] : generators) pool.request(program, first, ignore);
  for (const Program& program : helper_programs(choice_.finals)) pool.request(program, first, ignore);
  // The default is also checked as a build for the oldest architecture compiles it, and a spare core can
  // begin now.
  if (const std::vector<int> older = older_architectures(); !older.empty() && pool.idle_processes() > 3)
    pool.request(program(default_config, Compiler::nvcc, older.front()), CompilePool::Priority::normal,
                 ignore);
  default_ = choose_by_default_variant(choice_, pool, sources_, space, default_config, device);

  helpers_ = pool.compile(helper_programs(choice_.finals), first);
  // A reference or a set-up is not shipped, so it may be one that only NVRTC can compile.
  for (size_t i = 0; i < helpers_.size(); ++i) {
    if (helpers_[i]->is_ok()) continue;
    const CompilePool::Result other =
        pool.compile({sources_.helper(*space.helpers()[i], quickest)}, first).front();
    if (other->is_ok()) helpers_[i] = other;
  }
  for (const auto& [program, code] : generators) *code = pool.compile({program}, first).front();
}

void SpaceCompiler::require_shared_code() const {
  std::string advice;
  if (!choice_.checks_shipped_code()) {
    advice = fmt::format("NVRTC compiles no host code and few standard headers. nvcc would, but {}.",
                         choice_.reason);
  } else if (space_.compiler == Compiler::nvrtc) {
    advice =
        "NVRTC compiles no host code and few standard headers. With `compiler: auto`, nvcc takes over then.";
  }
  require_usable(space_, space_.steps, *default_, "the default variant", advice);
  for (size_t i = 0; const Helper* helper : space_.helpers()) {
    const char* role = helper->steps.front().is_checker ? "the checker" : "the reference";
    require_usable(space_, helper->steps, *helpers_[i], i < space_.setup.size() ? "the set-up" : role,
                   advice);
    ++i;
  }
  for (const auto& [buffer, code] : fills_)
    require_usable(space_, {}, *code, fmt::format("the fill of '{}'", space_.buffers()[buffer]->name));
  for (const auto& [buffer, code] : masks_)
    require_usable(space_, {}, *code, fmt::format("the `checked` of '{}'", space_.buffers()[buffer]->name));
  refuse_tuned_values_in_kernels();
}

/// A kernel that reads `best` would be measured with one tuning's values and shipped with the next one's.
/// Host code may read them freely, so the test is whether the machine code changes with them.
void SpaceCompiler::refuse_tuned_values_in_kernels() const {
  if (!default_->inputs->has_generated_headers || !choice_.checks_shipped_code()) return;
  std::vector<Program> programs;
  for (const std::string_view header : {std::string_view("tuned_params.h"), changed_values_header}) {
    // Any header that the source names has the same include guard, and so is skipped.
    programs.emplace_back(program(default_config_, Compiler::nvcc))
        .unit.prelude.insert(0, fmt::format("#include <{}>\n", header));
  }
  const std::vector<CompilePool::Result> code = pool_.compile(programs, CompilePool::Priority::first);
  if (!code[0]->is_ok() || !code[1]->is_ok() || code[0]->has_same_code(*code[1])) return;
  throw InputError({space_.source.string()},
                   "a kernel's device code takes values from tuned_params.h, so the next tuning would change "
                   "code that nothing has checked; give the kernel those values as template arguments or "
                   "macros of its own space");
}

Inputs SpaceCompiler::shared_code_inputs() const {
  std::vector<CompilePool::Result> code = helpers_;
  code.push_back(default_);
  Inputs all;
  for (const CompilePool::Result& compiled : code) {
    all.user_files.insert(compiled->inputs->user_files.begin(), compiled->inputs->user_files.end());
    all.system_files.insert(compiled->inputs->system_files.begin(), compiled->inputs->system_files.end());
  }
  return all;
}

std::set<fs::path> SpaceCompiler::default_files() const {
  std::set<fs::path> files;
  for (const auto& [path, hash] : default_->inputs->user_files) files.insert(path);
  return files;
}

std::vector<CompilePool::Result> SpaceCompiler::link(Workload& workload) const {
  std::vector<CompilePool::Result> code;
  if (workload.reference)
    link_launch(*workload.reference, *code.emplace_back(space_.reference ? helpers_.back() : default_));
  for (size_t i = 0; i < space_.setup.size(); ++i)
    workload.setup[i].kernel = kernel_in(*code.emplace_back(helpers_[i]), 0);
  if (workload.checker) link_launch(*workload.checker, *code.emplace_back(helpers_[space_.setup.size()]));
  if (workload.default_variant) link_launch(*workload.default_variant, *code.emplace_back(default_));
  for (const auto& [buffer, fill] : fills_)
    workload.buffers[buffer].fill.generator = kernel_in(*code.emplace_back(fill), 0);
  for (const auto& [buffer, mask] : masks_)
    workload.buffers[buffer].checked.value().generator = kernel_in(*code.emplace_back(mask), 0);
  return code;
}

Compiler SpaceCompiler::compiler_of(const Config& config) const {
  return is_searching_ && space_.instantiation_of(config) != default_instantiation_ ? search_compiler()
                                                                                    : final_compiler();
}

std::vector<int> SpaceCompiler::older_architectures() const {
  const bool needs_own_instructions =
      std::isalpha(target_architecture(space_.all_options(), device_).back()) != 0;
  std::vector<int> older;
  if (!choice_.checks_shipped_code() || space_.has_macros() || needs_own_instructions) return older;
  std::ranges::copy_if(choice_.finals.architectures, std::back_inserter(older),
                       [&](int architecture) { return architecture < device_.architecture(); });
  return older;
}

Program SpaceCompiler::program(const Config& config, Compiler compiler, int virtual_architecture) const {
  Program variant = sources_.variant(config, compiler == final_compiler() ? choice_.finals : pool_.nvrtc());
  variant.unit.virtual_architecture = virtual_architecture;
  return variant;
}

void SpaceCompiler::request(const Program& variant, const CompilePool::Callback& done) {
  pool_.request(variant, CompilePool::Priority::normal, [this, done](const CompilePool::Result& compiled) {
    for (size_t i = 0; i < space_.steps.size() && compiled->is_ok(); ++i) {
      if (const auto mismatch = signature_mismatch(space_, space_.steps[i], compiled->kernels[i])) {
        done(std::make_shared<const Compiled>(
            Compiled{.status = Status::compile_error, .cause = *mismatch, .inputs = compiled->inputs}));
        return;
      }
    }
    done(compiled);
  });
}

std::map<Config, CompilePool::Result> SpaceCompiler::compile_as_in_a_launcher(
    const std::vector<Config>& configs) {
  std::vector<Program> programs;
  programs.reserve(configs.size());
  for (const Config& config : configs) programs.push_back(program(config, final_compiler()));
  std::vector<CompilePool::Result> code = compile(programs);
  // Without variables, it makes no difference which binary a kernel is in.
  if (!space_.has_macros() && std::ranges::any_of(code, &Compiled::uses_variables)) {
    Program all{programs.front().unit, {}};
    for (const Program& own : programs) std::ranges::copy(own.kernels, std::back_inserter(all.kernels));
    const CompilePool::Result together = pool_.compile({all}, CompilePool::Priority::first).front();
    for (std::ptrdiff_t first = 0; CompilePool::Result & own : code) {
      Compiled part = *together;
      const std::ptrdiff_t count = std::ssize(programs.front().kernels);
      if (part.is_ok())
        part.kernels.assign(together->kernels.begin() + first, together->kernels.begin() + first + count);
      own = std::make_shared<const Compiled>(std::move(part));
      first += count;
    }
  }
  std::map<Config, CompilePool::Result> by_variant;
  for (size_t i = 0; i < configs.size(); ++i) {
    require_usable(space_, {}, *code[i], "the program with all the rows' kernels");
    by_variant[configs[i]] = code[i];
  }
  return by_variant;
}

void link_launch(Launch& launch, const Compiled& compiled) {
  size_t next = 0;
  for (KernelCall& call : launch.calls) call.kernel = kernel_in(compiled, next++);
  for (Symbol& symbol : launch.symbols) symbol.variable = kernel_in(compiled, next++);
}

}  // namespace autotune
