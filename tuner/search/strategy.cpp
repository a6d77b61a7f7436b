#include "search/strategy.hpp"

#include "search/automatic.hpp"
#include "search/model.hpp"
#include "search/uninformed.hpp"

namespace autotune {

const std::vector<std::string>& strategy_names() {
  static const std::vector<std::string> names{"auto", "exhaustive", "random", "model"};
  return names;
}

std::unique_ptr<Strategy> make_strategy(const Domain& domain, const SearchOptions& options,
                                        const WarmStart& warm_start) {
  const bool is_auto = options.strategy == "auto";
  if (options.strategy == "random") return std::make_unique<RandomSearch>(domain, options.seed);
  if (options.strategy == "exhaustive" || domain.count() == 0 ||
      (is_auto && is_too_small_to_model(domain, options)))
    return std::make_unique<ExhaustiveSearch>(domain);
  auto model =
      std::make_unique<ModelSearch>(domain, options, warm_start ? warm_start() : std::vector<PriorTimes>());
  if (is_auto && may_prove_quick(domain, options))
    return std::make_unique<AutomaticSearch>(domain, options, std::move(model));
  return model;
}

}  // namespace autotune
