#pragma once

#include <span>

#include "search/domain.hpp"
#include "search/gaussian_process.hpp"

namespace autotune {

/// Describes configurations by their parameters' values alone. Names play no part.
class ParameterFeatures {
 public:
  /// `sample` shows which values occur together.
  ParameterFeatures(const Space& space, const std::vector<Config>& sample);

  const std::vector<float>& relevance() const { return relevance_; }
  Matrix of(std::span<const Config> configs) const;
  /// How many of its values are above a warp's size and no power of two. Such variants seldom win.
  float irregularity(const Config& config) const;

 private:
  enum class Shape : uint8_t { place, logarithm, equals, power_of_two, factors_of_two, whole_warps };
  /// A function of one parameter, or of the product of two.
  struct Feature {
    Shape shape;
    size_t parameter;
    std::optional<size_t> times{};
    int64_t value = 0;  ///< for `equals`
    float centre = 0;
    float scale = 1;
  };

  void add_parameter(size_t index, const std::vector<Config>& sample);
  void add_products(const std::vector<Config>& sample);
  void add(Feature feature, float relevance, const std::vector<Config>& sample);
  float evaluate(const Feature& feature, const Config& config) const;

  std::vector<std::vector<int64_t>> sorted_values_;
  std::vector<size_t> extents_;  ///< the parameters that may count something: positive integers
  std::vector<Feature> features_;
  std::vector<float> relevance_;
};

}  // namespace autotune
