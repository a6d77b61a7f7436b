#include "selection/cost_fit.hpp"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <set>

namespace autotune {
namespace {

namespace rules = tuned::detail;
using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

/// The x >= 0 that minimises |a x - b|, by Lawson and Hanson's method. Most of its elements are 0.
Vector nonnegative_least_squares(const Matrix& a, const Vector& b) {
  const Matrix gram = a.transpose() * a + 1e-10 * Matrix::Identity(a.cols(), a.cols());
  const Vector target = a.transpose() * b;
  Vector x = Vector::Zero(a.cols());
  std::vector<Index> used;
  for (Index turn = 0; turn < 3 * a.cols(); ++turn) {
    Vector slopes = target - gram * x;
    slopes(used).setZero();
    Index steepest = 0;
    if (slopes.maxCoeff(&steepest) < 1e-4 * b.norm()) break;
    used.push_back(steepest);
    while (!used.empty()) {
      Vector wanted = Vector::Zero(a.cols());
      wanted(used) = Vector(Matrix(gram(used, used)).ldlt().solve(Vector(target(used))));
      double step = 1;
      for (const Index i : used) {
        if (wanted[i] < 0) step = std::min(step, x[i] / (x[i] - wanted[i]));
      }
      x += step * (wanted - x);
      if (step == 1) break;
      std::erase_if(used, [&](Index i) { return x[i] < 1e-12; });
      x = (x.array() < 1e-12).select(0, x);
    }
  }
  return x;
}

/// The record holds no more digits than matter.
double with_four_digits(double value) { return std::stod(fmt::format("{:.4g}", value)); }

/// Each size, pairs of them, all but one, all and none; and each measure of the grid alone and times each
/// size.
std::vector<Product> possible_terms(const std::vector<size_t>& sizes) {
  constexpr size_t most_with_pairs = 8;
  std::set<std::vector<size_t>> subsets{{}, sizes};
  for (const size_t d : sizes) {
    std::vector<size_t> others = sizes;
    std::erase(others, d);
    subsets.insert({std::vector{d}, others});
    for (const size_t e : others) {
      if (d < e && sizes.size() <= most_with_pairs) subsets.insert(std::vector{d, e});
    }
  }
  std::vector<Product> terms;
  for (const std::vector<size_t>& subset : subsets) {
    terms.push_back({std::nullopt, subset});
    for (size_t grid = 0; grid < Product::grid_names.size() && subset.size() <= 1; ++grid)
      terms.push_back({grid, subset});
  }
  return terms;
}

class CostFit {
 public:
  CostFit(const Space& space, const Device& device, const std::vector<TimedRow>& rows,
          const std::vector<size_t>& shapes, const std::vector<double>& shares)
      : space_(space), device_(device), rows_(rows), shares_(shares), fastest_us_(shapes.size(), HUGE_VAL) {
    for (size_t i = 0; i < shapes.size(); ++i) {
      sizes_.push_back(space.size_at(shapes[i]));
      for (const TimedRow& row : rows) fastest_us_[i] = std::min(fastest_us_[i], row.times_us[i]);
    }
    for (size_t d = 0; d < space.size_names.size(); ++d) {
      if (std::ranges::any_of(sizes_, [&](const Size& size) { return size[d] != sizes_.front()[d]; }))
        varying_.push_back(d);
    }
  }

  std::vector<CostModel> models() const {
    std::vector<CostModel> models;
    std::vector<double> least_costs(sizes_.size(), HUGE_VAL);
    for (const TimedRow& row : rows_) {
      const CostModel& model = models.emplace_back(fit_terms(row));
      for (const size_t i : timed_shapes(row))
        least_costs[i] = std::min(least_costs[i], cost_at(space_, row.config, model, sizes_[i], device_));
    }
    for (size_t r = 0; r < rows_.size(); ++r) {
      if (!models[r].empty()) fit_correction(rows_[r], least_costs, models[r]);
    }
    return models;
  }

 private:
  std::vector<size_t> timed_shapes(const TimedRow& row) const {
    std::vector<size_t> timed;
    for (size_t i = 0; i < sizes_.size(); ++i) {
      if (std::isfinite(row.times_us[i]) && grid_load(space_, row.config, sizes_[i], device_, row.occupancy))
        timed.push_back(i);
    }
    return timed;
  }

  /// A model need not be exact where its row is far behind, or at a shape that hardly occurs.
  double weight_of(const TimedRow& row, size_t i) const {
    return std::sqrt((1 + shares_[i] * static_cast<double>(shares_.size())) / 2) /
           (2 * row.times_us[i] / fastest_us_[i] - 1);
  }

  /// Minimises the relative errors.
  CostModel fit_terms(const TimedRow& row) const {
    const std::vector<size_t> timed = timed_shapes(row);
    if (timed.empty()) return {};
    const std::vector<Product> terms = possible_terms(varying_);
    Matrix values(timed.size(), terms.size());
    Vector weights(timed.size());
    for (Index line = 0; const size_t i : timed) {
      const rules::GridLoad load = grid_load(space_, row.config, sizes_[i], device_, row.occupancy).value();
      weights[line] = weight_of(row, i);
      for (Index column = 0; const Product& term : terms)
        values(line, column++) = term.value(sizes_[i], load) / row.times_us[i] * weights[line];
      ++line;
    }
    const Vector scales = values.colwise().norm().cwiseMax(1e-300).cwiseInverse();
    const Vector x = nonnegative_least_squares(values * scales.asDiagonal(), weights).cwiseProduct(scales);
    CostModel model{.occupancy = row.occupancy};
    for (Index column = 0; column < x.size(); ++column) {
      if (x[column] > 0) model.terms[terms[column].text(space_.size_names)] = with_four_digits(x[column]);
    }
    return model;
  }

  /// The curves follow each size, and their product.
  struct Axis {
    Product product;
    Index first;  ///< of its values among the unknowns
    int values;
  };

  std::vector<Axis> axes() const {
    std::vector<Axis> all;
    const auto add = [&](const Product& product) {
      double farthest = 0;
      for (const Size& size : sizes_) farthest = std::max(farthest, product.doublings(size));
      all.push_back({product, all.empty() ? 0 : all.back().first + all.back().values,
                     std::max(2, static_cast<int>(std::ceil(farthest / rules::doublings_per_value)) + 1)});
    };
    for (const size_t d : varying_) add({.sizes = {d}});
    if (varying_.size() > 1) add({.sizes = varying_});
    return all;
  }

  /// What the terms of all rows miss alike does not change their order. So the correction is fitted to the
  /// row's loss against the fastest row, and not to its time.
  void fit_correction(const TimedRow& row, const std::vector<double>& least_costs, CostModel& model) const {
    const std::vector<Axis> curves = axes();
    if (curves.empty()) return;
    const Index first_ragged = curves.back().first + curves.back().values;
    const Index unknowns = first_ragged + std::ssize(varying_);
    Matrix gram = 1e-3 * Matrix::Identity(unknowns, unknowns);
    Vector target = Vector::Zero(unknowns);
    for (const size_t i : timed_shapes(row)) {
      Vector line = Vector::Zero(unknowns);
      for (const Axis& axis : curves) {
        const auto [before, fraction] =
            rules::place_on_curves(axis.product.doublings(sizes_[i]), axis.values);
        line.segment(axis.first + before, 2) << 1 - fraction, fraction;
      }
      for (Index k = 0; const size_t d : varying_)
        line[first_ragged + k++] = rules::is_ragged(sizes_[i][d]) ? 1 : 0;
      const double factor = row.times_us[i] / fastest_us_[i] * least_costs[i] /
                            cost_at(space_, row.config, model, sizes_[i], device_);
      const double weight = std::pow(weight_of(row, i) / factor, 2);
      gram += weight * line * line.transpose();
      target += weight * (factor - 1) * line;
    }
    // Each step of a curve costs as much as an error of its height at about a third of a shape.
    constexpr double stiffness = 0.3;
    for (const Axis& axis : curves) {
      for (Index k = axis.first; k + 1 < axis.first + axis.values; ++k)
        gram.block<2, 2>(k, k) += stiffness * Eigen::Matrix2d{{1, -1}, {-1, 1}};
    }
    gram.diagonal().tail(std::ssize(varying_)).array() += stiffness;

    const Vector x = (Vector(gram.ldlt().solve(target)) * 1e3).array().round() / 1e3 + 0.0;
    for (const Axis& axis : curves)
      model.curves[axis.product.text(space_.size_names)] = {x.begin() + axis.first,
                                                            x.begin() + axis.first + axis.values};
    for (Index k = first_ragged; const size_t d : varying_) {
      if (const double change = x[k++]; change != 0) model.ragged[space_.size_names[d]] = change;
    }
  }

  const Space& space_;
  const Device& device_;
  const std::vector<TimedRow>& rows_;
  const std::vector<double>& shares_;
  std::vector<Size> sizes_;
  std::vector<double> fastest_us_;  ///< among the rows
  std::vector<size_t> varying_;     ///< the dimensions that are not the same in all shapes
};

}  // namespace

std::vector<CostModel> fit_cost_models(const Space& space, const Device& device,
                                       const std::vector<TimedRow>& rows, const std::vector<size_t>& shapes,
                                       const std::vector<double>& shares) {
  return CostFit(space, device, rows, shapes, shares).models();
}

}  // namespace autotune
