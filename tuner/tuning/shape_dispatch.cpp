#include "tuning/shape_dispatch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "selection/shape_losses.hpp"
#include "tuning/nvcc_recheck.hpp"
#include "tuning/shape_screening.hpp"

namespace autotune {
namespace {

using enum Shape::Use;

/// A cost model needs true times also where its row is well behind.
double candidate_give_up_time(double fastest_us) { return give_up_time(3 * fastest_us); }

}  // namespace

bool ShapeDispatch::can_keep_earlier_rows() const {
  const Space& space = target_.space;
  const auto runs_at = [&](const Settings& parameters, size_t shape) {
    const std::optional<Config> config = space.find_config(parameters);
    return config && study_results_.table().results_of(*config).can_win_at(shape);
  };
  const auto is_usable = [&](const Row& row) {
    const std::optional<Size> size = space.find_size(row.size);
    return size && runs_at(row.parameters, space.index_of(*size));
  };
  const InstanceRecord* earlier = incumbents_.record;
  return earlier != nullptr && earlier->has_costs() && std::ranges::all_of(earlier->rows, is_usable) &&
         runs_at(earlier->best, space.sizes.size() - 1) && runs_at(earlier->default_parameters, 0);
}

void ShapeDispatch::measure(const std::set<Config>& variants, const std::vector<size_t>& shapes) {
  std::vector<Config> listed(variants.begin(), variants.end());
  queue_.compile_ahead(listed);
  recheck_with_nvcc(queue_, study_results_, variants);
  const std::string found = measure_at_shapes(
      queue_, study_results_, shapes, [&](size_t) { return listed; }, candidate_give_up_time);
  if (!found.empty()) disturbance_ = found;
}

/// The first candidates are picked on guesses. Their times improve the guesses, which may then name a few
/// more.
void ShapeDispatch::measure_candidates() {
  constexpr size_t reserves = 16;
  constexpr int rounds = 2;
  ResultTable& table = study_results_.table();
  const size_t rows = 1 + target_.space.max_instantiations.value_or(usual_shape_instantiations);
  for (int round = 0; round < rounds; ++round) {
    const ShapeLosses losses(table, variants_for_shapes(table));
    std::set<Config> wanted = losses.likely_rows(rows, candidates_.empty() ? reserves : 0);
    wanted.merge(losses.likely_best(2));
    wanted.insert(target_.default_config);
    wanted.insert(incumbents_.rows_with_costs.begin(), incumbents_.rows_with_costs.end());
    if (incumbents_.best) wanted.insert(*incumbents_.best);
    std::erase_if(wanted, [&](const Config& config) { return !candidates_.insert(config).second; });
    if (wanted.empty()) return;
    measure(wanted, shapes_but_spares(target_.space));
  }
}

std::vector<Row> ShapeDispatch::new_rows() {
  constexpr size_t most_spares = 64;
  const ShapeRows before(target_, study_results_.table(), candidates_);
  std::vector<size_t> shapes = before.timed_shapes({training, held_out});
  const std::vector<Config> variants = before.cover(shapes);
  if (const std::vector<int> older = queue_.space_compiler().older_architectures(); !older.empty())
    queue_.compile_ahead_for_finals(variants, older.front());
  const std::vector<size_t> spares = before.doubtful_spares(before.fit(variants, shapes), most_spares);
  measure({variants.begin(), variants.end()}, spares);

  const ShapeRows after(target_, study_results_.table(), candidates_);
  for (const size_t shape : after.timed_shapes({spare})) {
    if (std::ranges::count(spares, shape) > 0) shapes.push_back(shape);
  }
  // A row that has failed at a spare shape leaves a gap.
  const auto is_sound = [&](const Config& config) {
    return study_results_.table().results_of(config).is_sound();
  };
  return std::ranges::all_of(variants, is_sound) ? after.fit(variants, shapes) : std::vector<Row>();
}

void ShapeDispatch::choose(InstanceRecord& record, bool keeps_rows, const ConfigTest& may_be_best) {
  const Space& space = target_.space;
  reporter_.show_activity("measuring the likely rows at all shapes");
  for (record.rows.clear(); record.rows.empty();) {
    reporter_.enter_phase("candidates");
    measure_candidates();
    reporter_.enter_phase("dispatch");
    if (ShapeRows(target_, study_results_.table(), candidates_).timed_shapes({training}).empty())
      throw AnswerIsNo(space.title() +
                       ": no variant passed every check; `autotune export` lists the failures");
    record.rows = new_rows();
  }

  const ShapeRows times(target_, study_results_.table(), candidates_);
  const std::vector<size_t> all = times.timed_shapes({training, held_out});
  if (keeps_rows && can_keep_earlier_rows() &&
      times.loss_of(incumbents_.record->rows, all).mean < times.loss_of(record.rows, all).mean + 0.01)
    record.rows = incumbents_.record->rows;
  // The rows that ship have learnt from all shapes. These are chosen in the same way, but without a quarter
  // of them.
  const std::vector<size_t> seen = times.timed_shapes({training});
  record.held_out = times.loss_of(times.fit(times.cover(seen), seen), times.timed_shapes({held_out}));

  const TimeTable table = times.times_of_unrestricted(all);
  const Config best = choose_best(space, table, incumbents_.best, may_be_best);
  record.best = space.describe(best);
  for (size_t i = 0; i < all.size(); ++i)
    record.best_loss = std::max(record.best_loss, table[i].at(best) / times.fastest_us(all[i]) - 1);
}

std::vector<std::string> ShapeDispatch::notes() const {
  const Space& space = target_.space;
  std::vector<size_t> untimed = shapes_but_spares(space);
  const size_t count = untimed.size();
  std::erase_if(untimed, [&](size_t shape) { return !study_results_.table().ranking(shape).empty(); });
  if (untimed.empty()) return {};
  return {
      fmt::format("Nothing could be measured at {} of {} shapes, such as {}: the GPU has too little memory, "
                  "or a value or the "
                  "reference's launch does not fit there. `measure.where` leaves such shapes out.",
                  untimed.size(), count, to_text(space.describe_size(space.size_at(untimed.front()))))};
}

}  // namespace autotune
