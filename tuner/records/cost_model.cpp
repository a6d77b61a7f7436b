#include "records/cost_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <ranges>

#include "expr/checked_arithmetic.hpp"
#include "expr/names.hpp"
#include "space/resolve.hpp"
#include "space/valid_set.hpp"

namespace autotune {

namespace rules = tuned::detail;

Product Product::parse(const std::vector<std::string>& size_names, const std::string& text) {
  Product product;
  if (text == "1") return product;
  std::vector<std::string> names;
  for (std::string& name : boost::split(names, text, boost::is_any_of("*"))) {
    boost::trim(name);
    const size_t size = std::ranges::find(size_names, name) - size_names.begin();
    const size_t measure = std::ranges::find(grid_names, name) - grid_names.begin();
    if (size < size_names.size()) {
      product.sizes.push_back(size);
    } else if (measure < grid_names.size() && !product.grid) {
      product.grid = measure;
    } else {
      throw InputError(fmt::format("a row's cost reads {}, which is no size", excerpt(name)));
    }
  }
  return product;
}

std::string Product::text(const std::vector<std::string>& size_names) const {
  std::vector<std::string_view> factors;
  if (grid) factors.push_back(grid_names.at(*grid));
  for (const size_t d : sizes) factors.emplace_back(size_names[d]);
  return factors.empty() ? "1" : fmt::to_string(fmt::join(factors, " * "));
}

double Product::value(const Size& size, const rules::GridLoad& load) const {
  double product = grid ? std::array{load.blocks, load.blocks_per_sm, load.waves}.at(*grid) : 1;
  for (const size_t d : sizes) product *= rules::magnitude(size[d]);
  return product;
}

double Product::doublings(const Size& size) const {
  double sum = 0;
  for (const size_t d : sizes) sum += rules::doublings(size[d]);
  return sum;
}

std::optional<rules::GridLoad> grid_load(const Space& space, const Config& config, const Size& size,
                                         const Device& device, int occupancy) try {
  std::vector<int64_t> values = space.bind(config, size, device);
  values[space.occupancy_slot()] = occupancy;
  rules::Checked blocks = 0;
  for (const Step& step : space.steps) {
    if (exceeded_limit(resolve_geometry(step.launch, values), device)) return std::nullopt;
    rules::Checked of_step = 1;
    for (const Expression& extent : step.launch.grid) of_step = of_step * extent.evaluate(values);
    blocks = blocks + of_step;
  }
  return blocks.ok ? std::optional(rules::load_of(blocks.value, occupancy, device.sm_count)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

double cost_at(const Space& space, const Config& config, const CostModel& model, const Size& size,
               const Device& device) {
  if (!is_valid_at(space, config, size, device)) return rules::endless_cost;
  const std::optional<rules::GridLoad> load = grid_load(space, config, size, device, model.occupancy);
  if (!load) return rules::endless_cost;
  double terms = 0;
  for (const auto& [text, weight] : model.terms)
    terms += weight * Product::parse(space.size_names, text).value(size, *load);
  double correction = 0;
  for (const auto& [text, curve] : model.curves) {
    correction += rules::place_on_curves(Product::parse(space.size_names, text).doublings(size),
                                         static_cast<int>(curve.size()))
                      .on(curve.data());
  }
  for (const auto& [text, change] : model.ragged)
    correction += rules::is_ragged(size[Product::parse(space.size_names, text).sizes.at(0)]) ? change : 0;
  return rules::corrected_cost(terms, correction);
}

void check_cost_model(const std::vector<std::string>& size_names, const CostModel& model) {
  bool is_sound = !model.empty() && model.occupancy > 0;
  for (const auto& [text, weight] : model.terms) {
    Product::parse(size_names, text);
    is_sound &= weight >= 0;
  }
  for (const auto& [text, curve] : model.curves)
    is_sound &= !Product::parse(size_names, text).sizes.empty() && curve.size() >= 2;
  for (const std::string& text : model.ragged | std::views::keys)
    is_sound &= Product::parse(size_names, text).sizes.size() == 1;
  if (!is_sound) throw InputError("a row's cost is not a model");
}

}  // namespace autotune
