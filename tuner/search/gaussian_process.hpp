// Gaussian processes on points whose features span about 1, for targets whose variance is about 1.
// A point is a column. Single precision is enough, since the noise term bounds the condition number.
#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

namespace autotune {

using Matrix = Eigen::MatrixXf;
using Vector = Eigen::VectorXf;

/// Matern-5/2 with a weight for each feature, plus a linear trend, a constant and noise.
class Covariance {
 public:
  /// `relevance` is each feature's weight until data says otherwise.
  explicit Covariance(const std::vector<float>& relevance);

  /// Moves towards the most probable weights, under log-normal priors.
  void fit(const Matrix& points, const Vector& targets);

  /// Scales the points by the weights. The other members take points that are scaled so.
  Matrix weigh(const Matrix& points) const;
  Matrix between(const Eigen::Ref<const Matrix>& left, const Eigen::Ref<const Matrix>& right) const;
  Vector variances(const Matrix& points) const;
  float noise() const;

 private:
  Vector gradient(const Matrix& points, const Vector& targets) const;
  float amplitude() const;
  float trend() const;

  Vector expected_;  ///< the priors' medians
  Vector logs_;      ///< of the weights, the amplitude, the trend and the noise
};

/// Only the mean, given fixed data.
class Regression {
 public:
  Regression(Covariance covariance, const Matrix& points, const Vector& targets);
  Vector predict(const Matrix& points) const;

 private:
  Covariance covariance_;
  Matrix points_;
  float mean_;
  Vector coefficients_;
};

/// The posterior for a growing set of candidates, given a growing set of measured points. Each addition costs
/// one pass over the candidates, and the target values may change freely.
class Posterior {
 public:
  Posterior(Covariance covariance, const Matrix& evidence, Eigen::Index most_evidence);

  void add_candidates(const Matrix& points);
  void add_evidence(Eigen::Index candidate);
  /// Sets a target value for each measured point. A missing one is taken to be as predicted, so that a
  /// variant which awaits its result lowers the variance around it and changes no mean. Returns the values
  /// with those filled in.
  Vector set_targets(const std::vector<std::optional<float>>& targets);

  float mean(Eigen::Index candidate) const { return means_[candidate]; }
  float variance(Eigen::Index candidate) const { return variances_[candidate]; }

 private:
  Covariance covariance_;
  Eigen::Index known_;
  Eigen::Index offered_ = 0;
  Matrix evidence_;
  Matrix factor_;  ///< Cholesky's, of the evidence's covariance
  Vector whitened_targets_;
  Matrix candidates_;
  Matrix whitened_;  ///< the covariance of evidence and candidates, divided by the factor
  Vector means_;
  Vector variances_;
};

}  // namespace autotune
