#include "tuning/workshop.hpp"

#include <fmt/core.h>

#include "compile/signature_check.hpp"

namespace autotune {
namespace {

KernelRef kernel_in(const Compiled& compiled, size_t index) {
  return {compiled.binary->hash, compiled.kernels.at(index).symbol};
}

}  // namespace

Workshop::Workshop(EventLoop& loop, CompilePool& pool, const Space& space, const Device& device,
                   const Config& default_config)
    : loop_(loop),
      pool_(pool),
      space_(space),
      sources_(space, device, default_config),
      setups_(space.setup.size()),
      fills_(space.arguments.size()) {
  check_architecture(pool.toolkit(), device);
  std::vector<std::pair<Program, CompilePool::Result*>> foundations{
      {sources_.variant(default_config), &default_}};
  if (space.reference) foundations.emplace_back(sources_.helper(*space.reference), &reference_);
  for (size_t i = 0; i < setups_.size(); ++i)
    foundations.emplace_back(sources_.helper(space.setup[i]), &setups_[i]);
  for (size_t i = 0; i < fills_.size(); ++i) {
    const Argument& argument = space.arguments[i];
    if (argument.fill.kind == Fill::Kind::generated)
      foundations.emplace_back(sources_.fill(argument), &fills_[i]);
  }

  pool.set_time_limit(space.measure.compile_timeout_seconds);
  pool.set_guard([this] { sources_.files().check_unchanged(); });
  foundations_awaited_ = foundations.size();
  for (const auto& [program, place] : foundations) {
    pool.request(program, CompilePool::Priority::first,
                 [this, place = place](const CompilePool::Result& compiled) {
                   *place = compiled;
                   --foundations_awaited_;
                 });
  }
  pool.dispatch();
}

void Workshop::require_foundations() {
  while (foundations_awaited_ > 0) loop_.wait();
  require_usable(space_, space_.steps, *default_, "the default variant");
  if (reference_) require_usable(space_, space_.reference->steps, *reference_, "the reference");
  for (size_t i = 0; i < setups_.size(); ++i)
    require_usable(space_, space_.setup[i].steps, *setups_[i], "the set-up");
  for (size_t i = 0; i < fills_.size(); ++i) {
    if (fills_[i])
      require_usable(space_, {}, *fills_[i], fmt::format("the fill of '{}'", space_.arguments[i].name));
  }
}

std::vector<CompilePool::Result> Workshop::link(Workload& workload) {
  require_foundations();
  std::vector<CompilePool::Result> code;
  if (workload.reference)
    link_launch(*workload.reference, *code.emplace_back(reference_ ? reference_ : default_));
  for (size_t i = 0; i < setups_.size(); ++i)
    workload.setup[i].kernel = kernel_in(*code.emplace_back(setups_[i]), 0);
  auto buffer = workload.buffers.begin();
  for (size_t i = 0; i < fills_.size(); ++i) {
    if (fills_[i]) buffer->fill.generator = kernel_in(*code.emplace_back(fills_[i]), 0);
    if (space_.arguments[i].is_buffer()) ++buffer;
  }
  return code;
}

void Workshop::request(const Config& config, const CompilePool::Callback& done) {
  pool_.request(
      sources_.variant(config), CompilePool::Priority::normal,
      [this, done](const CompilePool::Result& compiled) {
        for (size_t i = 0; i < space_.steps.size() && compiled->status == Status::ok; ++i) {
          if (const auto mismatch = signature_mismatch(space_, space_.steps[i], compiled->kernels[i])) {
            done(std::make_shared<const Compiled>(
                Compiled{.status = Status::compile_error, .cause = *mismatch}));
            return;
          }
        }
        done(compiled);
      });
}

void link_launch(Launch& launch, const Compiled& compiled) {
  size_t next = 0;
  for (KernelCall& call : launch.calls) call.kernel = kernel_in(compiled, next++);
  for (Symbol& symbol : launch.symbols) symbol.variable = kernel_in(compiled, next++);
}

}  // namespace autotune
