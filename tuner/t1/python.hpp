// Evaluates a T1 file's Python as far as it is constant, and turns the rest into a space's expressions.
// What has no formula, such as a logarithm or a float's rounding, is worked out for every value of the
// parameters that it reads, and becomes a table of `?:`.
#pragma once

#include <map>

#include "t1/object.hpp"
#include "t1/syntax.hpp"

namespace autotune::t1 {

/// A tuning parameter.
struct Tunable {
  std::string name;  ///< in the space
  List values;       ///< distinct
  /// What the space has for each value: an integer, a boolean, a word, or else the value's position.
  std::vector<std::string> spellings;
  bool is_word = false;
  bool is_position = false;
};

/// Everything here throws InputError without a location.
class Python {
 public:
  std::map<std::string, Tunable> tunables;
  /// These hide tunables. Where a table is needed, a Fraction among them is an error.
  std::map<std::string, Object> names;
  /// Whether floats must round as Python's do, and not merely be close.
  bool is_exact = true;

  Object evaluate(const Syntax& syntax);
  Code condition(std::string_view text);
  /// Truncated, as by int().
  Code integer(std::string_view text);

 private:
  struct Row {
    std::vector<size_t> positions;  ///< among each tunable's values
    Code value;
  };

  /// Gives a name a value until it ends.
  class Binding {
   public:
    Binding(std::map<std::string, Object>& names, const std::string& name)
        : names_(names), hidden_(names.extract(name)), entry_(names.try_emplace(name).first) {}
    ~Binding() {
      names_.erase(entry_);
      names_.insert(std::move(hidden_));
    }
    Binding(const Binding&) = delete;
    Binding& operator=(const Binding&) = delete;

    void set(const Object& value) const { entry_->second = value; }

   private:
    std::map<std::string, Object>& names_;
    std::map<std::string, Object>::node_type hidden_;
    std::map<std::string, Object>::iterator entry_;
  };

  Object compute(const Syntax& syntax);
  Object look_up(const std::string& name) const;
  Object arithmetic(std::string_view symbol, const Object& a, const Object& b);
  Object unary(const Syntax& syntax);
  static Object branch(const Code& test, const Object& a, const Object& b);
  Object apply(const Syntax& syntax);
  Code test(const Syntax& syntax);
  /// A tunable's name stands for its values here.
  Object sequence(const Syntax& syntax);
  void comprehend(const Syntax& syntax, size_t clause, List& results);

  void find_tunables(const Syntax& syntax, std::vector<std::string>& found) const;
  std::vector<Row> tabulate(const Syntax& syntax, const std::vector<std::string>& read);
  Code decide(const std::vector<std::string>& read, const std::vector<Row>& rows, size_t depth = 0) const;
  Code correct(const Syntax& syntax, const Code& formula);

  bool has_rounded_ = false;  ///< a formula since the last check computed with a float that may be rounded
  size_t loops_ = 0;
  size_t steps_ = 0;
};

}  // namespace autotune::t1
