#include "compile/cost_guess.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cmath>

namespace autotune {
namespace {

/// Splits a program into its `#define` lines and its template arguments.
std::vector<std::string> pieces_of(const Program& program) {
  std::vector<std::string> pieces;
  boost::split(pieces, program.unit.text + boost::join(program.kernels, ","), boost::is_any_of("\n,"));
  return pieces;
}

}  // namespace

void CostGuess::Mean::add(double value) {
  sum += value;
  ++count;
}

void CostGuess::observe(const Program& program, double seconds) {
  const double cost = std::log(seconds);
  of_all_.add(cost);
  size_t place = 0;
  for (std::string& piece : pieces_of(program)) by_piece_[{place++, std::move(piece)}].add(cost);
}

double CostGuess::excess(const Program& program) const {
  double excess = 0;
  size_t place = 0;
  for (std::string& piece : pieces_of(program)) {
    const auto known = by_piece_.find({place++, std::move(piece)});
    if (known != by_piece_.end()) excess += known->second.value() - of_all_.value();
  }
  return excess;
}

}  // namespace autotune
