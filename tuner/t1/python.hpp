// Evaluates the constant parts of a T1 file's Python, and translates the rest into a space's expressions. A
// part that these cannot express, such as a logarithm or a float's rounding, is evaluated for every value of
// the parameters that it reads, and becomes a lookup table of nested `?:`.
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
  /// Other variables, which shadow tuning parameters of the same name. An expression that needs a lookup
  /// table cannot read one that holds a Fraction.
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

  /// Binds a variable for the lifetime of this object, and then restores what it shadowed.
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
  /// Evaluates an operand that must be a list. A tuning parameter's name gives the list of its values.
  Object sequence(const Syntax& syntax);
  void comprehend(const Syntax& syntax, size_t clause, List& results);

  void find_tunables(const Syntax& syntax, std::vector<std::string>& found) const;
  std::vector<Row> tabulate(const Syntax& syntax, const std::vector<std::string>& read);
  Code decide(const std::vector<std::string>& read, const std::vector<Row>& rows, size_t depth = 0) const;
  Code correct(const Syntax& syntax, const Code& formula);

  bool has_rounded_ = false;  ///< since the last check, a formula has used a float that Python may round
  size_t loops_ = 0;
  size_t steps_ = 0;
};

}  // namespace autotune::t1
