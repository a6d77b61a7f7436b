#pragma once

#include <map>
#include <string>
#include <utility>

#include "compile/program.hpp"

namespace autotune {

/// Guesses which of a space's programs are slow to compile, from what each value of a macro or template
/// argument has cost so far.
class CostGuess {
 public:
  void observe(const Program& program, double seconds);
  /// The logarithm of the ratio of its expected compile time to the average. 0 while nothing is known.
  double excess(const Program& program) const;

 private:
  struct Mean {
    double sum = 0;
    double count = 0;

    void add(double value);
    double value() const { return sum / count; }
  };

  Mean of_all_;
  std::map<std::pair<size_t, std::string>, Mean> by_piece_;  ///< and its place in the program
};

}  // namespace autotune
