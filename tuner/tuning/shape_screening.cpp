#include "tuning/shape_screening.hpp"

#include <algorithm>
#include <cmath>

#include "measure/failure_text.hpp"
#include "selection/compiler_gap.hpp"
#include "selection/shape_losses.hpp"

namespace autotune {
namespace {

/// Variants that the search could not ask for, since their constraints rule out every tuned size.
std::vector<Config> variants_valid_only_at_shapes(const Target& target, ResultTable& table,
                                                  const SearchOptions& options, size_t most) {
  const Space wide = target.space.with_shapes_as_sizes();
  const Domain domain(wide, target.device, options.shard);
  Random random(options.seed);
  std::vector<Config> configs =
      domain.list() != nullptr ? *domain.list() : domain.draw(std::min<size_t>(most, 4096), random);
  std::erase_if(configs, [&](const Config& config) {
    return table.variants().contains(config) && !table.results_of(config).known_sizes().empty();
  });
  std::erase_if(configs, [&](const Config& config) {
    return std::ranges::any_of(target.space.sizes, [&](const Size& size) {
      return is_valid_at(target.space, config, size, target.device);
    });
  });
  std::ranges::sort(configs);
  configs.erase(std::ranges::unique(configs).begin(), configs.end());
  std::ranges::shuffle(configs, random);
  configs.resize(std::min(most, configs.size()));
  return configs;
}

/// As many again as the search has tried, so that compiling them takes no longer than that did.
size_t room_for_new_variants(StudyResults& study_results, const SearchOptions& options) {
  if (study_results.is_as_last_finished()) return 0;
  const size_t most = options.max_variants.value_or(SIZE_MAX);
  const size_t tried = study_results.variants_since_last_finish();
  return std::min(options.strategy == "exhaustive" ? SIZE_MAX : std::max<size_t>(tried, 256),
                  most - std::min(most, tried));
}

std::string measure_at_shape(MeasurementQueue& queue, StudyResults& study_results, size_t shape,
                             const std::vector<Config>& variants, GiveUpRule gives_up_at) {
  const Target& target = queue.target();
  const Size& size = target.space.size_at(shape);
  double fastest_us = HUGE_VAL;
  const auto note_time = [&](const Config& config) {
    const Verdict* known = study_results.table().results_of(config).verdict_at(shape);
    if (known == nullptr || known->status != Status::ok || known->disturbed ||
        known->time.time_us >= fastest_us)
      return;
    fastest_us = known->time.time_us;
    queue.set_give_up(size, gives_up_at(fastest_us));
  };
  std::ranges::for_each(variants, note_time);
  for (const Config& config : variants) {
    const ResultTable::VariantResults& results = study_results.table().results_of(config);
    if (!results.is_sound() || !is_valid_at(target.space, config, size, target.device)) continue;
    const Verdict* known = results.verdict_at(shape);
    if (known == nullptr || known->disturbed ||
        known->compiler != queue.space_compiler().compiler_of(config) ||
        (known->is_rough() && known->time.time_us < gives_up_at(fastest_us)))
      queue.submit({config, size, screening_sampling, true});
  }
  std::string disturbance;
  queue.wait_while([&] { return queue.outstanding() > 0; },
                   [&](const Result& result) {
                     if (!result.outcome) return;
                     const Outcome& outcome = *result.outcome;
                     if (outcome.setup_failed && outcome.out_of_memory) return;
                     if (outcome.setup_failed) throw_setup_failure(target.space, size, outcome);
                     if (!outcome.disturbance.empty()) disturbance = outcome.disturbance;
                     study_results.enter({result});
                     note_time(result.config);
                   });
  if (!target.space.is_tuned(size)) queue.release(size);
  return disturbance;
}

}  // namespace

std::string measure_at_shapes(MeasurementQueue& queue, StudyResults& study_results,
                              const std::vector<size_t>& shapes, const VariantsAt& variants_at,
                              GiveUpRule gives_up_at) {
  std::string disturbance;
  std::vector<size_t> due = shapes;
  for (int turn = 0; turn < 2 && !due.empty(); ++turn) {
    if (turn > 0) queue.pause(0.5);
    for (const size_t shape : std::exchange(due, {})) {
      const std::string found =
          measure_at_shape(queue, study_results, shape, variants_at(shape), gives_up_at);
      if (found.empty()) continue;
      disturbance = found;
      due.push_back(shape);
    }
  }
  return due.empty() ? "" : disturbance;
}

std::string screen_shapes(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
                          const SearchOptions& options, const std::set<Config>& obligatory) {
  const Target& target = queue.target();
  const Space& space = target.space;
  ResultTable& table = study_results.table();
  reporter.enter_phase("shapes");
  reporter.show_activity("screening shapes");
  const bool is_exhaustive = options.strategy == "exhaustive";
  const size_t most_at_each = is_exhaustive ? SIZE_MAX : 24;
  const bool has_news = !study_results.is_as_last_finished();

  SpaceCompiler& compiler = queue.space_compiler();
  compiler.resume_search();

  std::vector<Config> variants =
      is_exhaustive ? variants_for_shapes(table, SIZE_MAX) : variants_for_shapes(table);
  // If the search has left NVRTC, its times say too little to be worth compiling those variants again.
  if (compiler.search_compiler() == Compiler::nvcc && !is_exhaustive)
    std::erase_if(variants, [&](const Config& config) { return awaits_nvcc(table.results_of(config)); });
  if (const size_t room = room_for_new_variants(study_results, options); room > 0)
    std::ranges::copy(variants_valid_only_at_shapes(target, table, options, room),
                      std::back_inserter(variants));

  const auto is_known = [&](const Config& config, size_t shape) {
    const Verdict* verdict = table.results_of(config).verdict_at(shape);
    return verdict != nullptr && !verdict->disturbed;
  };
  const VariantsAt variants_at = [&](size_t shape) {
    std::vector<Config> chosen;
    if (has_news || is_exhaustive || !is_known(target.default_config, shape))
      chosen = ShapeLosses(table, variants).promising_at(shape, most_at_each);
    std::set<Config> others = obligatory;
    others.insert(target.default_config);
    for (const Config& config : chosen) others.erase(config);
    chosen.insert(chosen.end(), others.begin(), others.end());
    // What an earlier run timed with nvcc need not be timed with NVRTC.
    std::erase_if(chosen, [&](const Config& config) { return is_known(config, shape); });
    return chosen;
  };
  std::vector<size_t> shapes = shapes_but_spares(space);
  shapes.erase(shapes.begin(), shapes.begin() + std::ssize(space.sizes));

  // Otherwise each shape would wait for a few programs, while most cores are idle.
  std::set<Config> likely;
  for (size_t i = 0; i < shapes.size(); i += 4)
    std::ranges::copy(variants_at(shapes[i]), std::inserter(likely, likely.end()));
  std::ranges::copy_if(variants, std::inserter(likely, likely.end()),
                       [&](const Config& config) { return table.results_of(config).known_sizes().empty(); });
  queue.compile_ahead({likely.begin(), likely.end()});

  std::string disturbance = measure_at_shapes(queue, study_results, shapes, variants_at, give_up_time);
  compiler.end_search();
  return disturbance;
}

}  // namespace autotune
