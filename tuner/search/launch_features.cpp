#include "search/launch_features.hpp"

#include <algorithm>
#include <cmath>

#include "space/resolve.hpp"
#include "trial/occupancy.hpp"

namespace autotune {
namespace {

constexpr int most_registers = 255;
constexpr int features_per_launch = 7;
constexpr int features_per_program = 2;

/// Each spans about 1 over the launches that are worth considering.
std::array<double, features_per_launch> describe_launch(const Geometry& geometry, const Resources& resources,
                                                        const Device& device) {
  if (exceeded_limit(geometry, device)) return {};
  const double threads = volume(geometry.block);
  const auto warp = static_cast<double>(device.warp_size);
  const double lanes = std::ceil(threads / warp) * warp;
  const auto resident = static_cast<double>(resident_blocks(geometry, resources, device));
  const double blocks_per_sm = std::max(1.0, volume(geometry.grid)) / static_cast<double>(device.sm_count);
  const double waves = blocks_per_sm / std::max(1.0, resident);
  const double occupancy =
      std::min(resident, blocks_per_sm) * lanes / static_cast<double>(device.max_threads_per_sm);
  return {std::log2(threads / 256) / 5,
          threads / lanes - 1,
          std::log2(waves) / 10,
          waves / std::ceil(waves) - 1,
          blocks_per_sm / std::ceil(blocks_per_sm) - 1,
          std::sqrt(occupancy) - 0.5,
          resident == 0 ? 1.0 : 0.0};
}

}  // namespace

void ResourceModel::tell(const Config& config, const Resources& resources) {
  if (known_.try_emplace(domain_.space().instantiation_of(config), resources).second)
    examples_.push_back(config);
}

void ResourceModel::learn() {
  constexpr size_t most_examples = 96;
  learnt_from_ = examples_.size();
  std::vector<Config> chosen(std::min(most_examples, examples_.size()));
  Vector words(chosen.size());
  Vector shared(chosen.size());
  for (Eigen::Index i = 0; i < words.size(); ++i) {
    chosen[i] = examples_[i * examples_.size() / chosen.size()];
    const Resources& resources = known_.at(domain_.space().instantiation_of(chosen[i]));
    words[i] =
        std::log1p(static_cast<float>(resources.registers) + static_cast<float>(resources.spill_bytes) / 4);
    shared[i] = std::log1p(static_cast<float>(resources.shared_bytes));
  }
  const Matrix points = features_.of(chosen);
  log_words_.emplace(Covariance(features_.relevance()), points, words);
  log_shared_.emplace(Covariance(features_.relevance()), points, shared);
}

std::vector<Resources> ResourceModel::of(std::span<const Config> configs, const Matrix& points) {
  std::vector<Resources> result(configs.size());
  if (examples_.empty() || configs.empty()) return result;
  if (4 * examples_.size() > 5 * learnt_from_) learn();
  const Vector words = log_words_->predict(points);
  const Vector shared = log_shared_->predict(points);
  const auto amount = [](float log) { return static_cast<int>(std::expm1(std::clamp(log, 0.0F, 16.0F))); };
  for (Eigen::Index i = 0; i < words.size(); ++i) {
    const auto known = known_.find(domain_.space().instantiation_of(configs[i]));
    const int registers = std::min(amount(words[i]), most_registers);
    result[i] = known != known_.end()
                    ? known->second
                    : Resources{registers, 4 * (amount(words[i]) - registers), amount(shared[i])};
  }
  return result;
}

std::vector<float> LaunchFeatures::relevance() const {
  const size_t steps = domain_.space().steps.size();
  std::vector<float> relevance(steps == 0 ? 0 : features_per_program + steps * features_per_launch, 0.5F);
  return relevance;
}

Matrix LaunchFeatures::of(std::span<const Config> configs, const std::vector<Resources>& resources) const {
  const Space& space = domain_.space();
  Matrix points = Matrix::Zero(static_cast<Eigen::Index>(relevance().size()), std::ssize(configs));
  for (Eigen::Index i = 0; i < points.cols() && points.rows() > 0; ++i) {
    float* next = points.col(i).data();
    *next++ = std::log2(static_cast<float>(std::max(16, resources[i].registers)) / 64) / 4;
    *next++ = std::log2(1 + static_cast<float>(resources[i].spill_bytes) / 16) / 6;
    const std::vector<int64_t> values = space.bind(configs[i], size_, domain_.device());
    for (const Step& step : space.steps) {
      for (const double feature :
           describe_launch(resolve_geometry(step.launch, values), resources[i], domain_.device()))
        *next++ = static_cast<float>(feature);
    }
  }
  return points;
}

bool LaunchFeatures::can_launch(const Config& config) const try {
  const Space& space = domain_.space();
  if (domain_.is_recording()) return true;
  if (!is_valid_at(space, config, size_, domain_.device())) return false;
  const std::vector<int64_t> values = space.bind(config, size_, domain_.device());
  return std::ranges::none_of(space.steps, [&](const Step& step) {
    return exceeded_limit(resolve_geometry(step.launch, values), domain_.device()).has_value();
  });
} catch (const InputError&) {
  return false;  // it is reported if the variant is ever tried
}

}  // namespace autotune
