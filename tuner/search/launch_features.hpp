// What the launch expressions and the compiler tell about a variant.
#pragma once

#include "search/features.hpp"
#include "trial/trial.hpp"

namespace autotune {

/// Knows the resources of compiled programs, and guesses those of the others.
class ResourceModel {
 public:
  ResourceModel(const Domain& domain, const ParameterFeatures& features)
      : domain_(domain), features_(features) {}

  void tell(const Config& config, const Resources& resources);
  bool is_compiled(const Config& config) const {
    return known_.contains(domain_.space().instantiation_of(config));
  }
  /// `points` are the configurations' ParameterFeatures.
  std::vector<Resources> of(std::span<const Config> configs, const Matrix& points);

 private:
  void learn();

  const Domain& domain_;
  const ParameterFeatures& features_;
  ConfigMap<Resources> known_;
  std::vector<Config> examples_;  ///< a variant of each known program
  size_t learnt_from_ = 0;
  std::optional<Regression> log_words_;  ///< in registers or spilled
  std::optional<Regression> log_shared_;
};

/// Describes the launches at one size: their shape, and how they fill the GPU.
class LaunchFeatures {
 public:
  LaunchFeatures(const Domain& domain, size_t size) : domain_(domain), size_(domain.space().sizes[size]) {}

  std::vector<float> relevance() const;
  Matrix of(std::span<const Config> configs, const std::vector<Resources>& resources) const;
  /// Whether it meets the constraints at this size, and the GPU's limits.
  bool can_launch(const Config& config) const;

 private:
  const Domain& domain_;
  Size size_;
};

}  // namespace autotune
