#include "search/gaussian_process.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace autotune {
namespace {

using Eigen::Index;

constexpr float usual_weight = 0.3F;
constexpr float usual_amplitude = 1;
constexpr float usual_trend = 0.3F;
constexpr float usual_noise = 0.005F;
constexpr float constant_variance = 1;
constexpr float least_noise = 2e-3F;

/// Sqrt(5) times the distances, from the points' inner products.
Eigen::ArrayXXf matern_distances(const Matrix& inner, const Vector& left_norms, const Vector& right_norms) {
  Matrix squares = -2 * inner;
  squares.colwise() += left_norms;
  squares.rowwise() += right_norms.transpose();
  // The cap keeps exp(-distance) far from subnormal numbers, which are slow.
  return (5 * squares.array().max(1e-12F)).sqrt().min(20.0F);
}

Matrix cholesky_factor(Matrix covariance, float noise) {
  // Rounding can make it indefinite; more noise mends that.
  for (;; noise *= 4) {
    covariance.diagonal().array() += noise;
    const Eigen::LLT<Matrix> cholesky(covariance);
    if (cholesky.info() == Eigen::Success) return cholesky.matrixL();
  }
}

void divide_by_factor(const Eigen::Ref<const Matrix>& factor, Matrix& columns) {
  factor.triangularView<Eigen::Lower>().solveInPlace(columns);
}

Matrix inner_products(const Eigen::Ref<const Matrix>& left, const Eigen::Ref<const Matrix>& right) {
  return left.transpose() * right;
}

Matrix inverse_of(const Matrix& covariance, float noise) {
  Matrix root = Matrix::Identity(covariance.rows(), covariance.cols());
  divide_by_factor(cholesky_factor(covariance, noise), root);
  return inner_products(root, root);
}

}  // namespace

Covariance::Covariance(const std::vector<float>& relevance) : expected_(relevance.size() + 3) {
  std::ranges::copy(relevance, expected_.begin());
  expected_.head(relevance.size()) *= usual_weight;
  expected_.tail(3) << usual_amplitude, usual_trend, usual_noise;
  logs_ = expected_ = expected_.array().log();
}

float Covariance::amplitude() const { return std::exp(logs_[logs_.size() - 3]); }
float Covariance::trend() const { return std::exp(logs_[logs_.size() - 2]); }
float Covariance::noise() const { return least_noise + std::exp(logs_[logs_.size() - 1]); }

Matrix Covariance::weigh(const Matrix& points) const {
  const Vector scales = (logs_.head(points.rows()).array() / 2).exp();
  return scales.asDiagonal() * points;
}

Matrix Covariance::between(const Eigen::Ref<const Matrix>& left,
                           const Eigen::Ref<const Matrix>& right) const {
  const Matrix inner = inner_products(left, right);
  const Eigen::ArrayXXf distances =
      matern_distances(inner, left.colwise().squaredNorm(), right.colwise().squaredNorm());
  return amplitude() * (1 + distances + distances.square() / 3) * (-distances).exp() +
         trend() * inner.array() + constant_variance;
}

Vector Covariance::variances(const Matrix& points) const {
  return trend() * points.colwise().squaredNorm().array() + amplitude() + constant_variance;
}

// Of the negative log posterior, with respect to logs_.
Vector Covariance::gradient(const Matrix& points, const Vector& targets) const {
  const Matrix weighed = weigh(points);
  const Matrix inner = inner_products(weighed, weighed);
  const Eigen::ArrayXXf distances = matern_distances(inner, inner.diagonal(), inner.diagonal());
  const Eigen::ArrayXXf decay = amplitude() * (-distances).exp();
  const Eigen::ArrayXXf matern = (1 + distances + distances.square() / 3) * decay;

  // The derivative with respect to each element of the covariance matrix.
  Matrix slope = inverse_of(matern + trend() * inner.array() + constant_variance, noise());
  const Vector coefficients = inner_products(slope, targets);
  slope = (slope - coefficients * coefficients.transpose()) / 2;
  // The same with respect to the inner products, through the distances and the trend.
  Matrix by_inner = 5.0F / 3 * slope.array() * (1 + distances) * decay;
  by_inner.diagonal() -= by_inner.rowwise().sum().eval();
  by_inner += trend() * slope;

  const Matrix by_feature = weighed.transpose();
  Vector result(logs_.size());
  result.head(points.rows()) = inner_products(by_inner, by_feature).cwiseProduct(by_feature).colwise().sum();
  result.tail(3) << (slope.array() * matern).sum(), trend() * slope.cwiseProduct(inner).sum(),
      (noise() - least_noise) * slope.trace();
  Vector prior_variances = Vector::Constant(logs_.size(), 2);
  prior_variances.tail(3) << 0.5F, 1, 2;
  return result + (logs_ - expected_).cwiseQuotient(prior_variances);
}

// Resilient propagation: it needs no line search, and a few steps from the last fit are enough.
void Covariance::fit(const Matrix& points, const Vector& targets) {
  constexpr int rounds = 8;
  Vector steps = Vector::Constant(logs_.size(), 0.25F);
  Vector last = Vector::Zero(logs_.size());
  for (int round = 0; round < rounds; ++round) {
    const Vector slope = gradient(points, targets);
    for (Index i = 0; i < logs_.size(); ++i) {
      const float agreement = slope[i] * last[i];
      if (agreement != 0) steps[i] *= agreement > 0 ? 1.2F : 0.5F;
      logs_[i] -= std::copysign(steps[i], slope[i]);
      last[i] = slope[i];
    }
  }
}

Regression::Regression(Covariance covariance, const Matrix& points, const Vector& targets)
    : covariance_(std::move(covariance)), mean_(targets.mean()) {
  const Vector centred = targets.array() - mean_;
  const float spread = std::sqrt(centred.squaredNorm() / static_cast<float>(centred.size()));
  if (spread > 1e-4F) covariance_.fit(points, centred / spread);
  points_ = covariance_.weigh(points);
  coefficients_ =
      inner_products(inverse_of(covariance_.between(points_, points_), covariance_.noise()), centred);
}

Vector Regression::predict(const Matrix& points) const {
  return inner_products(covariance_.between(points_, covariance_.weigh(points)), coefficients_).array() +
         mean_;
}

Posterior::Posterior(Covariance covariance, const Matrix& evidence, Index most_evidence)
    : covariance_(std::move(covariance)),
      known_(evidence.cols()),
      evidence_(evidence.rows(), most_evidence),
      factor_(Matrix::Zero(most_evidence, most_evidence)),
      whitened_targets_(Vector::Zero(most_evidence)),
      candidates_(evidence.rows(), 0),
      whitened_(most_evidence, 0) {
  const Matrix weighed = covariance_.weigh(evidence);
  evidence_.leftCols(known_) = weighed;
  factor_.topLeftCorner(known_, known_) =
      cholesky_factor(covariance_.between(weighed, weighed), covariance_.noise());
}

void Posterior::add_candidates(const Matrix& points) {
  const Index added = points.cols();
  if (added == 0) return;
  if (const Index room = 2 * (offered_ + added); offered_ + added > means_.size()) {
    candidates_.conservativeResize(Eigen::NoChange, room);
    whitened_.conservativeResize(Eigen::NoChange, room);
    means_.conservativeResize(room);
    variances_.conservativeResize(room);
  }
  const Matrix weighed = covariance_.weigh(points);
  Matrix whitened = covariance_.between(evidence_.leftCols(known_), weighed);
  divide_by_factor(factor_.topLeftCorner(known_, known_), whitened);
  candidates_.middleCols(offered_, added) = weighed;
  whitened_.block(0, offered_, known_, added) = whitened;
  means_.segment(offered_, added) = inner_products(whitened, whitened_targets_.head(known_));
  variances_.segment(offered_, added) =
      covariance_.variances(weighed) - whitened.colwise().squaredNorm().transpose();
  offered_ += added;
}

void Posterior::add_evidence(Index candidate) {
  const Vector shared = whitened_.col(candidate).head(known_);
  const float pivot = std::sqrt(std::max(0.0F, variances_[candidate]) + covariance_.noise());
  const Vector row = (covariance_.between(candidates_.leftCols(offered_), candidates_.col(candidate)) -
                      inner_products(whitened_.topLeftCorner(known_, offered_), shared)) /
                     pivot;
  evidence_.col(known_) = candidates_.col(candidate);
  factor_.row(known_).head(known_) = shared;
  factor_(known_, known_) = pivot;
  whitened_.row(known_).head(offered_) = row;
  variances_.head(offered_) -= row.cwiseAbs2();
  ++known_;
}

Vector Posterior::set_targets(const std::vector<std::optional<float>>& targets) {
  Vector filled = Vector::Zero(known_);
  for (Index i = 0; i < known_; ++i) {
    whitened_targets_[i] = targets[i] ? (*targets[i] - filled[i]) / factor_(i, i) : 0;
    filled.tail(known_ - i) += whitened_targets_[i] * factor_.col(i).segment(i, known_ - i);
  }
  means_.head(offered_) =
      inner_products(whitened_.topLeftCorner(known_, offered_), whitened_targets_.head(known_));
  return filled;
}

}  // namespace autotune
