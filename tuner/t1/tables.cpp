// The members of class Python that evaluate an expression for every value of its parameters, to make a lookup
// table.
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "expr/scope.hpp"
#include "expr/term.hpp"
#include "t1/python.hpp"

namespace autotune::t1 {
namespace {

constexpr size_t most_rows = 100'000;

/// An expression that fails when it is evaluated, for where Python would raise an exception.
Code failing() { return {"1 / 0", Code::Level::product}; }

}  // namespace

void Python::find_tunables(const Syntax& syntax, std::vector<std::string>& found) const {
  if (syntax.kind == Syntax::Kind::name && tunables.contains(syntax.text) && !names.contains(syntax.text) &&
      std::ranges::count(found, syntax.text) == 0) {
    found.push_back(syntax.text);
  }
  for (const Syntax& operand : syntax.operands) find_tunables(operand, found);
}

std::vector<Python::Row> Python::tabulate(const Syntax& syntax, const std::vector<std::string>& read) {
  size_t count = 1;
  std::deque<Binding> bindings;
  for (const std::string& name : read) {
    bindings.emplace_back(names, name);
    count *= tunables.at(name).values.size();
    if (count <= most_rows) continue;
    throw InputError(
        fmt::format("it needs more than integer arithmetic, for over {} combinations; write it with * and //",
                    most_rows));
  }
  std::vector<Row> rows(count, {std::vector<size_t>(read.size()), failing()});
  size_t failures = 0;
  for (size_t index = 0; index < count; ++index) {
    for (size_t i = 0, rest = index; i < read.size(); ++i) {
      const List& values = tunables.at(read[i]).values;
      rows[index].positions[i] = rest % values.size();
      bindings[i].set(values[rest % values.size()]);
      rest /= values.size();
    }
    try {
      const std::optional<int64_t> value = evaluate(syntax).integer();
      if (!value) throw NoFormula();
      rows[index].value = Code::integer(*value);
    } catch (const Raised&) {
      if (++failures == count) throw;
    }
  }
  return rows;
}

Code Python::decide(const std::vector<std::string>& read, const std::vector<Row>& rows, size_t depth) const {
  if (depth == read.size()) return rows.front().value;
  const Tunable& tunable = tunables.at(read[depth]);
  std::map<size_t, std::vector<Row>> by_position;
  for (const Row& row : rows) by_position[row.positions[depth]].push_back(row);

  struct Group {
    Code value;
    std::vector<size_t> positions;
  };
  std::map<std::string, Group> groups;
  for (const auto& [position, some] : by_position) {
    const Code value = decide(read, some, depth + 1);
    groups.try_emplace(value.text, Group{value, {}}).first->second.positions.push_back(position);
  }
  const auto largest =
      std::ranges::max_element(groups, {}, [](const auto& group) { return group.second.positions.size(); });
  Code result = largest->second.value;
  groups.erase(largest);
  for (const auto& [text, group] : groups) {
    Code is_member = Code::integer(0);
    for (const size_t position : group.positions) {
      const std::string& spelling = tunable.spellings[position];
      is_member =
          join("or", is_member,
               compare("==", Code{tunable.name}, Code{tunable.is_word ? "'" + spelling + "'" : spelling}));
    }
    result = choose(is_member, group.value, result);
  }
  return result;
}

/// Adds special cases to the formula, for the values at which Python's floats give a different result than
/// exact fractions.
Code Python::correct(const Syntax& syntax, const Code& formula) {
  std::vector<std::string> read;
  find_tunables(syntax, read);
  Scope scope;
  for (const std::string& name : read)
    scope.variables.push_back({tunables.at(name).name, static_cast<Slot>(scope.variables.size())});
  std::vector<Row> rows = tabulate(syntax, read);
  const auto is_plain = [&](const std::string& name) {
    return !tunables.at(name).is_word && !tunables.at(name).is_position;
  };
  if (!std::ranges::all_of(read, is_plain)) return decide(read, rows);

  const Expression parsed = Expression::parse(formula.text, scope, {});
  std::vector<Row> exceptions;
  std::vector<int64_t> values(read.size());
  for (Row& row : rows) {
    for (size_t i = 0; i < read.size(); ++i)
      values[i] = tunables.at(read[i]).values[row.positions[i]].integer().value_or(0);
    const Checked result = value_of(parsed.root(), values);
    const bool agrees = result.ok ? row.value.constant == result.value : !row.value.constant;
    if (!agrees) exceptions.push_back(row);
    row.value = Code::integer(agrees ? 0 : 1);
  }
  return exceptions.empty() ? formula : choose(decide(read, rows), decide(read, exceptions), formula);
}

}  // namespace autotune::t1
