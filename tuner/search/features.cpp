#include "search/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace autotune {
namespace {

constexpr int64_t warp_threads = 32;
constexpr double most_block_threads = 1024;

// How much a feature is expected to matter.
constexpr float major = 1;
constexpr float middling = 0.5F;
constexpr float minor = 0.25F;
constexpr float speculative = 0.125F;

}  // namespace

ParameterFeatures::ParameterFeatures(const Space& space, const std::vector<Config>& sample) {
  for (const Parameter& parameter : space.parameters) {
    const size_t index = sorted_values_.size();
    std::vector<int64_t>& values = sorted_values_.emplace_back(parameter.values);
    std::ranges::sort(values);
    if (values.size() < 2) continue;
    if (parameter.kind == ValueKind::word && values.size() > 2) {
      for (const int64_t value : values) add({Shape::equals, index, {}, value}, middling, sample);
      continue;
    }
    if (parameter.kind == ValueKind::integer && values.front() > 0) extents_.push_back(index);
    add_parameter(index, sample);
  }
  add_products(sample);
}

void ParameterFeatures::add_parameter(size_t index, const std::vector<Config>& sample) {
  const std::vector<int64_t>& values = sorted_values_[index];
  add({values.front() > 0 ? Shape::logarithm : Shape::place, index}, major, sample);
  if (values.size() == 2) return;
  // 0, 1, 2, ... often numbers methods that have no order.
  if (values.front() == 0 && values.size() <= 8 && std::cmp_equal(values.back() + 1, values.size())) {
    for (const int64_t value : values) add({Shape::equals, index, {}, value}, minor, sample);
    return;
  }
  add({Shape::power_of_two, index}, middling, sample);
  const auto is_power = [](int64_t value) { return std::has_single_bit(static_cast<uint64_t>(value)); };
  if (values.back() > warp_threads && !std::ranges::all_of(values, is_power))
    add({Shape::factors_of_two, index}, minor, sample);
}

// Threads, tiles and bytes are products of parameters. Those that the constraints cap are the ones that the
// space's author had in mind, and one that is capped like a block probably is one.
void ParameterFeatures::add_products(const std::vector<Config>& sample) {
  constexpr size_t most_products = 16;
  struct Product {
    size_t left, right;
    bool is_capped, is_like_block;
  };
  std::vector<Product> products;
  for (const size_t right : extents_) {
    for (const size_t left : extents_) {
      if (left == right) break;
      double largest = 0;
      for (const Config& config : sample)
        largest = std::max(largest, static_cast<double>(config[left]) * static_cast<double>(config[right]));
      const bool is_capped = 2 * largest <= static_cast<double>(sorted_values_[left].back()) *
                                                static_cast<double>(sorted_values_[right].back());
      products.push_back({left, right, is_capped,
                          is_capped && largest <= most_block_threads && largest >= 8 * warp_threads});
    }
  }
  std::ranges::stable_sort(products, {}, [](const Product& product) {
    return std::tuple(!product.is_like_block, !product.is_capped, product.right - product.left);
  });
  products.resize(std::min(products.size(), most_products));
  for (const auto& [left, right, is_capped, is_like_block] : products) {
    const float relevance = is_capped ? middling : speculative;
    add({Shape::logarithm, left, right}, is_like_block ? major : relevance, sample);
    if (!is_like_block) continue;
    add({Shape::whole_warps, left, right}, middling, sample);
    add({Shape::factors_of_two, left, right}, middling, sample);
  }
}

void ParameterFeatures::add(Feature feature, float relevance, const std::vector<Config>& sample) {
  float least = HUGE_VALF;
  float most = -HUGE_VALF;
  const auto include = [&](const Config& config) {
    least = std::min(least, evaluate(feature, config));
    most = std::max(most, evaluate(feature, config));
  };
  std::ranges::for_each(sample, include);
  if (!feature.times && !sample.empty()) {  // the sample may lack rare values
    Config config = sample.front();
    for (const int64_t value : sorted_values_[feature.parameter]) {
      config[feature.parameter] = value;
      include(config);
    }
  }
  if (most <= least) return;
  feature.centre = (least + most) / 2;
  feature.scale = 1 / (most - least);
  features_.push_back(feature);
  relevance_.push_back(relevance);
}

float ParameterFeatures::evaluate(const Feature& feature, const Config& config) const {
  const int64_t value = config[feature.parameter];
  const int64_t factor = feature.times ? config[*feature.times] : 1;
  const uint64_t product = static_cast<uint64_t>(value) * static_cast<uint64_t>(factor);
  switch (feature.shape) {
    case Shape::place: {
      const std::vector<int64_t>& values = sorted_values_[feature.parameter];
      return static_cast<float>(std::ranges::lower_bound(values, value) - values.begin());
    }
    case Shape::logarithm:
      return std::log2(static_cast<float>(value) * static_cast<float>(factor));
    case Shape::equals:
      return value == feature.value ? 1 : 0;
    case Shape::power_of_two:
      return (product & (product - 1)) == 0 ? 1 : 0;
    case Shape::factors_of_two:  // up to four warps, one for each scheduler
      return static_cast<float>(std::countr_zero(product | 4 * warp_threads));
    default:  // whole_warps
      return product % warp_threads == 0 ? 1 : 0;
  }
}

Matrix ParameterFeatures::of(std::span<const Config> configs) const {
  Matrix points(features_.size(), configs.size());
  float* next = points.data();
  for (const Config& config : configs) {
    for (const Feature& feature : features_)
      *next++ = (evaluate(feature, config) - feature.centre) * feature.scale;
  }
  return points;
}

float ParameterFeatures::irregularity(const Config& config) const {
  return static_cast<float>(std::ranges::count_if(extents_, [&](size_t index) {
    return config[index] > warp_threads && !std::has_single_bit(static_cast<uint64_t>(config[index]));
  }));
}

}  // namespace autotune
