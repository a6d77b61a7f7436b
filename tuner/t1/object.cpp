#include "t1/object.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "base/text.hpp"
#include "expr/limits.hpp"
#include "expr/operations.hpp"

namespace autotune::t1 {
namespace {

/// A long double represents every 64-bit integer exactly.
long double real_of(const Object& number) {
  if (const auto integer = number.integer()) return *integer;
  if (const auto* real = number.as<double>()) return *real;
  if (number.as<Fraction>() != nullptr) throw NoFormula();
  throw Raised("it has a string or a list where a number belongs; correct it");
}

int64_t integer_of(const Object& number) {
  real_of(number);
  if (const auto integer = number.integer()) return *integer;
  throw Raised(fmt::format("it has {} where an integer belongs; use // or int()", number.text()));
}

[[noreturn]] void overflow() { throw InputError("it does not fit 64 bits; use smaller numbers"); }

Object whole(long double value) {
  if (!(std::abs(value) < 0x1p63L)) overflow();
  return {static_cast<int64_t>(value)};
}

Object finite(double value) {
  if (std::isfinite(value)) return {value};
  throw Raised("it gives no finite number; correct it");
}

void check_length(size_t length) {
  if (length <= limit::values_per_parameter) return;
  throw InputError(fmt::format("it is over the limit of {} values; use fewer", limit::values_per_parameter));
}

Object on_integers(std::string_view symbol, int64_t a, int64_t b) {
  static const std::map<std::string_view, const Operation*> operations{
      {"+", &op::add},         {"-", &op::subtract},   {"*", &op::multiply},    {"//", &op::floor_div},
      {"%", &op::modulo},      {"**", &op::power},     {"<<", &op::shift_left}, {">>", &op::shift_right},
      {"&", &op::bitwise_and}, {"|", &op::bitwise_or}, {"^", &op::bitwise_xor}};
  if ((symbol == "<<" || symbol == ">>") && b < 0) throw Raised("it shifts by a negative count; correct it");
  const Checked result = operations.at(symbol)->on_integers({a, true}, {b, true});
  if (!result.ok) overflow();
  const bool truncated = symbol == "%" && result.value != 0 && (result.value < 0) != (b < 0);
  return {int64_t{result.value + (truncated ? b : 0)}};
}

double on_reals(std::string_view symbol, double a, double b) {
  if (symbol == "+") return a + b;
  if (symbol == "-") return a - b;
  if (symbol == "*") return a * b;
  if (symbol == "/") return a / b;
  if (symbol == "**") return std::pow(a, b);
  if (symbol != "%" && symbol != "//")
    throw Raised(fmt::format("{} takes integers; use // or int()", symbol));
  // The quotient follows from the exact remainder, so that 1 // 0.1 is 9.
  const double rest = std::fmod(a, b);
  const bool truncated = rest != 0 && (rest < 0) != (b < 0);
  return symbol == "%" ? rest + (truncated ? b : 0) : std::round((a - rest) / b) - (truncated ? 1 : 0);
}

Object extreme(std::string_view function, const List& items) {
  if (items.empty()) throw Raised(fmt::format("{} has no values; give it some", function));
  Object best = items.front();
  for (const Object& item : std::span(items).subspan(1)) {
    const Code is_better = compare(function == "min" ? "<" : ">", item, best);
    if (is_better.constant == 1) best = item;
    if (is_better.constant) continue;
    const Fraction a = fraction_of(best);
    const Fraction b = fraction_of(item);
    best = {a.is_float || b.is_float ? choose(is_better, b, a) : Fraction{call(function, a.top, b.top)}};
  }
  return best;
}

Object range(const List& bounds) {
  const int64_t start = bounds.size() > 1 ? integer_of(bounds[0]) : 0;
  const int64_t end = integer_of(bounds[bounds.size() > 1 ? 1 : 0]);
  const int64_t step = bounds.size() > 2 ? integer_of(bounds[2]) : 1;
  if (step == 0) throw Raised("a range's step is 0; write 1 or more");
  List values;
  for (Checked next{start, true}; next.ok && (step > 0 ? next.value < end : next.value > end);
       next = next + step) {
    values.push_back({int64_t{next.value}});
    check_length(values.size());
  }
  return {std::move(values)};
}

Object to_integer(std::string_view function, const Object& number) {
  if (number.as<Fraction>() == nullptr) {
    const long double real = real_of(number);
    if (function == "round") return whole(std::nearbyint(real));
    if (function == "int") return whole(std::trunc(real));
    return whole(function == "ceil" ? std::ceil(real) : std::floor(real));
  }
  const auto& [top, bottom, is_float] = *number.as<Fraction>();
  if (bottom.constant == 1) return {Fraction{top}};
  if (function == "round") throw NoFormula();
  if (function == "ceil") return {Fraction{call("ceil_div", top, bottom)}};
  if (function == "floor") return {Fraction{operate("//", top, bottom)}};
  const std::string quotient = top.at(Code::Level::product) + " / " + bottom.at(Code::Level::atom);
  return {Fraction{{quotient, Code::Level::product, std::min(top.sign, Sign::not_negative)}}};
}

/// Nothing if there is no such function of a list.
std::optional<Object> call_with_list(std::string_view function, const Object& only) {
  if (function == "list" || function == "tuple") return Object{list_of(only)};
  if (function == "len") return whole(list_of(only).size());
  if (function == "min" || function == "max") return extreme(function, list_of(only));
  if (function == "sum" || function == "prod") {
    Object total = whole(function == "sum" ? 0 : 1);
    for (const Object& item : list_of(only)) total = operate(function == "sum" ? "+" : "*", total, item);
    return total;
  }
  if (function != "all" && function != "any") return {};
  Code result = Code::integer(function == "all" ? 1 : 0);
  for (const Object& item : list_of(only))
    result = join(function == "all" ? "and" : "or", result, truth(item));
  return object_of_truth(result);
}

/// Nothing if there is no such function of one argument.
std::optional<Object> call_with_one(std::string_view function, const Object& only) {
  if (function == "int" || function == "floor" || function == "ceil" || function == "round")
    return to_integer(function, only);
  if (function == "bool") return object_of_truth(truth(only));
  if (function == "float") return operate("*", only, {1.0});
  if (function == "abs") return extreme("max", {operate("+", only, {false}), operate("-", {false}, only)});
  if (function == "sqrt") return finite(std::sqrt(static_cast<double>(real_of(only))));
  if (function == "log2") return finite(std::log2(static_cast<double>(real_of(only))));
  return call_with_list(function, only);
}

Code contains(const Object& holder, const Object& part) {
  if (part.as<std::string>() != nullptr && holder.as<std::string>() != nullptr)
    return Code::integer(holder.text().find(part.text()) != std::string::npos ? 1 : 0);
  Code found = Code::integer(0);
  for (const Object& item : list_of(holder)) found = join("or", found, compare("==", part, item));
  return found;
}

Code compare_lists(std::string_view symbol, const Object& a, const Object& b) {
  if (symbol != "==" && symbol != "!=")
    throw InputError("it compares the order of lists, which is not supported; compare their items");
  const bool fit = a.held.index() == b.held.index() && list_of(a).size() == list_of(b).size();
  Code same = Code::integer(fit ? 1 : 0);
  for (size_t i = 0; fit && i < list_of(a).size(); ++i)
    same = join("and", same, compare("==", list_of(a)[i], list_of(b)[i]));
  return symbol == "==" ? same : negate(same);
}

}  // namespace

std::optional<int64_t> Object::integer() const {
  if (const auto* value = as<int64_t>()) return *value;
  if (const auto* value = as<bool>()) return *value ? 1 : 0;
  return {};
}

std::string Object::text() const {
  if (const auto* value = as<int64_t>()) return std::to_string(*value);
  if (const auto* value = as<bool>()) return *value ? "True" : "False";
  if (const auto* value = as<std::string>()) return *value;
  if (as<double>() == nullptr) return "[...]";
  const std::string digits = fmt::format("{}", *as<double>());
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

Fraction fraction_of(const Object& number) {
  if (const auto* fraction = number.as<Fraction>()) return *fraction;
  if (const auto integer = number.integer()) return {Code::integer(*integer)};
  if (const auto* real = number.as<double>()) {
    for (int64_t bottom = 1; bottom <= 1'000'000'000; bottom += bottom < 10'000 ? 1 : bottom * 9) {
      const double top = std::round(*real * static_cast<double>(bottom));
      if (std::abs(top) < 0x1p53 && top / static_cast<double>(bottom) == *real)
        return {Code::integer(static_cast<int64_t>(top)), Code::integer(bottom), true};
    }
  }
  throw NoFormula();
}

const List& list_of(const Object& list) {
  if (const auto* items = list.as<List>()) return *items;
  throw Raised("it has another value where a list belongs; write one like [1, 2, 4]");
}

Code truth(const Object& object) {
  if (const auto* fraction = object.as<Fraction>()) return truth(fraction->top);
  if (const auto* text = object.as<std::string>()) return Code::integer(text->empty() ? 0 : 1);
  if (const auto* list = object.as<List>()) return Code::integer(list->empty() ? 0 : 1);
  return Code::integer(real_of(object) != 0 ? 1 : 0);
}

Object object_of_truth(const Code& code) {
  return code.constant ? Object{*code.constant != 0} : Object{Fraction{code}};
}

Object operate(std::string_view symbol, const Object& a, const Object& b) {
  if (a.as<Fraction>() != nullptr || b.as<Fraction>() != nullptr) {
    if (const auto result = operate(symbol, fraction_of(a), fraction_of(b))) return {*result};
    throw NoFormula();
  }
  if (symbol == "+" && a.as<List>() != nullptr) {
    List joined = list_of(a);
    check_length(joined.size() + list_of(b).size());
    joined.insert(joined.end(), list_of(b).begin(), list_of(b).end());
    return {std::move(joined)};
  }
  const auto [left, right] = std::pair(real_of(a), real_of(b));
  if (right == 0 && (symbol == "/" || symbol == "//" || symbol == "%"))
    throw Raised("it divides by zero; correct it");
  if (a.integer() && b.integer() && symbol != "/" && (symbol != "**" || right >= 0))
    return on_integers(symbol, integer_of(a), integer_of(b));
  return finite(on_reals(symbol, static_cast<double>(left), static_cast<double>(right)));
}

Code compare(std::string_view symbol, const Object& a, const Object& b) {
  if (symbol == "in") return contains(b, a);
  if (a.as<List>() != nullptr || b.as<List>() != nullptr) return compare_lists(symbol, a, b);
  if (a.as<Fraction>() != nullptr || b.as<Fraction>() != nullptr)
    return compare(symbol, fraction_of(a), fraction_of(b));
  const bool is_equality = symbol == "==" || symbol == "!=";
  const bool is_text = a.as<std::string>() != nullptr;
  if (is_equality && is_text != (b.as<std::string>() != nullptr))
    return Code::integer(symbol == "!=" ? 1 : 0);
  const std::partial_ordering order =
      is_text && b.as<std::string>() != nullptr ? a.text() <=> b.text() : real_of(a) <=> real_of(b);
  if (std::is_eq(order)) return Code::integer(symbol.ends_with('=') && symbol != "!=" ? 1 : 0);
  return Code::integer(symbol == "!=" || symbol.starts_with(std::is_lt(order) ? '<' : '>') ? 1 : 0);
}

Object call(std::string_view function, const List& arguments) {
  if (function.starts_with("math.")) function.remove_prefix(function.find('.') + 1);
  if (function == "range" && !arguments.empty() && arguments.size() <= 3) return range(arguments);
  if (arguments.size() == 1) {
    if (std::optional<Object> result = call_with_one(function, arguments.front())) return *std::move(result);
  } else if (function == "min" || function == "max") {
    return extreme(function, arguments);
  }
  throw InputError(
      fmt::format("there is no function '{}' of {}; use range, list, len, min, max, sum, all, any, "
                  "abs, int, float, bool, round, or math's floor, ceil, sqrt, log2 and prod",
                  function, counted(arguments.size(), "argument")));
}

}  // namespace autotune::t1
