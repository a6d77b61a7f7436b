#include "search/automatic.hpp"

#include "search/model.hpp"

namespace autotune {
namespace {

constexpr double quick_seconds = 60;

bool allows_all(const Domain& domain, const SearchOptions& options) {
  return domain.count() && *domain.count() <= static_cast<double>(options.max_variants.value_or(SIZE_MAX));
}

}  // namespace

bool is_too_small_to_model(const Domain& domain, const SearchOptions& options) {
  return allows_all(domain, options) && !options.time_limit_seconds &&
         *domain.count() <= 2 * static_cast<double>(patience_for(domain));
}

bool may_prove_quick(const Domain& domain, const SearchOptions& options) {
  return allows_all(domain, options) && !domain.is_recording() && domain.list() != nullptr;
}

AutomaticSearch::AutomaticSearch(const Domain& domain, SearchOptions options, std::unique_ptr<Strategy> model)
    : domain_(domain), options_(std::move(options)), model_(std::move(model)), exhaustive_(domain) {
  for (const Config& config : *domain.list()) uncompiled_.insert(domain.space().instantiation_of(config));
}

std::optional<Config> AutomaticSearch::ask() {
  has_asked_ = true;
  if (!model_) return exhaustive_.ask();
  std::optional<Config> config = model_->ask();
  if (config) exhaustive_.tell(*config, {});
  return config;
}

void AutomaticSearch::tell(const Config& config, const Observation& observation) {
  exhaustive_.tell(config, observation);
  if (!model_) return;
  model_->tell(config, observation);
  uncompiled_.erase(domain_.space().instantiation_of(config));
  ++told_;
  if (has_asked_) ++answered_;
  for (const std::optional<double>& time : observation.times_us) {
    if (time) gpu_seconds_ += screening_seconds(*time);
  }
  compile_seconds_ = observation.compile_seconds;
  if (rest_is_quick()) model_.reset();
}

bool AutomaticSearch::rest_is_quick() const {
  // The model makes the first proposals, since it finds a good variant long before the file's order would.
  // That ends before the model can stall. With a slow compiler it is skipped, since each of its rounds would
  // wait for a few programs that cost far less in a large batch.
  constexpr double fair_sample = 8;
  constexpr double slow_compile_seconds = 0.1;
  const double head_start = compile_seconds_ > slow_compile_seconds
                                ? 0
                                : std::min(*domain_.count() / 32, static_cast<double>(patience_for(domain_)));
  if (answered_ < std::max(fair_sample, head_start)) return false;
  const double on_gpu = (*domain_.count() - told_) * gpu_seconds_ / told_;
  const double on_cpu =
      static_cast<double>(uncompiled_.size()) * compile_seconds_ / static_cast<double>(options_.jobs);
  // An exhaustive search must fit in half of the remaining time limit, since one that is cut short has seen
  // only one corner of the space.
  const double allowed = options_.time_limit_seconds
                             ? (*options_.time_limit_seconds - since_start_.seconds()) / 2
                             : quick_seconds;
  return std::max(on_gpu, on_cpu) <= allowed;
}

}  // namespace autotune
