#include "codegen/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/cpp_text.hpp"
#include "codegen/expression_code.hpp"
#include "codegen/spelling.hpp"

namespace autotune::codegen {
namespace {

/// One line of a returned list. A comment names it, and quotes the space's expression if the code differs
/// from that.
std::string element(std::string_view label, const Expression& expression, std::string_view code) {
  if (expression.slots().empty() || code == expression.text())
    return fmt::format("        {},  // {}\n", code, comment_text(label));
  return fmt::format("        // {}: {}\n        {},\n", comment_text(label), comment_text(expression.text()),
                     code);
}

std::string element(const Space& space, std::string_view label, const Expression& expression) {
  return element(label, expression, checked_code(space, expression));
}

/// A function that returns the elements. For an empty list it is left out, and that of LauncherDefaults is
/// used.
std::string list_function(const Space& space, std::string_view name,
                          const std::vector<std::string>& elements) {
  if (elements.empty()) return "";
  std::string body;
  for (const std::string& line : elements) body += line;
  return fmt::format("\n  static constexpr std::array<Checked, {}> {}({}", elements.size(), name,
                     parameters_and_body(space, "    return {{\n" + body + "    }};\n"));
}

bool is_always(const Expression& expression, int64_t value) {
  return expression.slots().empty() && expression.evaluate({}) == value;
}

std::string geometry_function(const Space& space) {
  constexpr std::array labels{"grid.x",    "grid.y",       "grid.z",     "block.x",  "block.y",
                              "block.z",   "shared_bytes", "cache",      "carveout", "cluster.x",
                              "cluster.y", "cluster.z",    "cooperative"};  // as in LaunchSpec::expressions
  std::string body;
  bool reads_occupancy = false;
  bool may_opt_in = false;
  for (size_t step = 0; step < space.steps.size(); ++step) {
    const LaunchSpec& launch = space.steps[step].launch;
    body += step + 1 < space.steps.size() ? fmt::format("    if (step == {}) return {{\n", step)
                                          : "    return {\n";
    for (size_t i = 0; const Expression& expression : launch.expressions()) {
      body += element(space, labels.at(i++), expression);
      reads_occupancy |= std::ranges::count(expression.slots(), space.occupancy_slot()) > 0;
    }
    body += "    };\n";
    reads_occupancy |= !is_always(launch.cooperative, 0);
    may_opt_in |=
        !is_always(launch.shared_bytes, 0) ||
        !std::ranges::all_of(launch.cluster, [](const Expression& extent) { return is_always(extent, 1); });
  }
  return fmt::format(R"(  static constexpr std::size_t steps = {};
  static constexpr bool reads_occupancy = {};
  static constexpr bool may_opt_in = {};

  static constexpr Geometry geometry([[maybe_unused]] int step, [[maybe_unused]] Checked occupancy,
                                     {})",
                     space.steps.size(), reads_occupancy, may_opt_in, parameters_and_body(space, body));
}

std::string bytes_element(const Space& space, const Argument& argument) {
  if (!argument.is_buffer())
    return element(space, argument.name, Expression::constant(static_cast<int64_t>(argument.bytes)));
  return element(argument.name, argument.count, bytes_code(space, argument));
}

/// The variants that need the pointer aligned further than the space says, and how far.
std::map<Config, int64_t> found_alignments(const Table& table, const Argument& argument) {
  std::map<Config, int64_t> found;
  for (const auto& [config, code] : table.findings) {
    const auto* bytes = std::get_if<int64_t>(code.alignments.find(argument.name));
    if (bytes != nullptr && argument.is_pointer()) found[config] = std::max(found[config], *bytes);
  }
  return found;
}

std::string alignment_element(const Table& table, const Argument& argument) {
  const Expression stated = argument.align.value_or(Expression::constant(1));
  std::string found;
  for (const auto& [config, bytes] : found_alignments(table, argument))
    found += fmt::format("{} ? {}\n            : ", is_variant_code(table.space, config), bytes);
  if (found.empty()) return element(table.space, argument.name, stated);
  return element(argument.name + ", or more where the checks found that a variant needs it", stated,
                 fmt::format("maximum({},\n            {}1)", checked_code(table.space, stated), found));
}

/// The variants for which `scratch_bytes` must be enough.
std::string shipped_variants(const Table& table, const std::string& own) {
  std::set<Config> configs;
  for (const TableRow& row : table.rows) configs.insert(row.config);
  for (const BestConfig& best : table.best) configs.insert(best.config);
  std::string lines;
  for (const Config& config : configs)
    lines += fmt::format("      {},\n", parameters_literal(table.space, config, own + "::"));
  return fmt::format("\n  static constexpr Parameters shipped[] = {{\n{}  }};\n", lines);
}

std::string compute_function(const Space& space, const LaunchSignature& signature) {
  std::string members;
  std::string body;
  for (const auto& [argument, name, is_computed] : signature.arguments) {
    if (!is_computed) continue;
    const ElementTraits& type = traits_of(argument->type);
    members += fmt::format("    {} {};\n", type.cpp_name, name);
    const Expression& value = *argument->value;
    const std::string code = type.is_floating()
                                 ? fmt::format("{}, {}", real_code(space, value), value.names_infinity())
                                 : checked_code(space, value);
    if (code != value.text()) body += fmt::format("    // {}\n", comment_text(value.text()));
    body += fmt::format("    if (!store(scalars.{}, {})) return false;\n", name, code);
  }
  if (members.empty()) return "";
  return fmt::format("\n  struct Scalars {{\n{}  }};\n\n  static bool compute(Scalars& scalars, {}", members,
                     parameters_and_body(space, body + "    return true;\n"));
}

}  // namespace

bool is_sized_by_row(const Space& space, const Argument& argument) {
  return argument.is_buffer() && !argument.symbol &&
         (argument.role == Role::scratch || space.reads_parameter(argument.count));
}

bool needs_alignment(const Table& table, const Argument& argument) {
  return argument.align || !found_alignments(table, argument).empty();
}

std::string launcher_formulas(const Table& table, const LaunchSignature& signature, const std::string& own,
                              const std::string& more) {
  const Space& space = table.space;
  std::vector<std::string> alignments;
  std::vector<std::string> scratch;
  std::vector<std::string> symbols;
  for (const Argument& argument : space.arguments) {
    if (needs_alignment(table, argument)) alignments.push_back(alignment_element(table, argument));
    if (is_sized_by_row(space, argument)) scratch.push_back(bytes_element(space, argument));
    if (argument.symbol) symbols.push_back(bytes_element(space, argument));
  }
  std::vector<std::string> loop;
  if (space.loop) {
    loop = {element(space, "limit", space.loop->limit), element(space, "control", space.loop->is_graph),
            element(space, "check_every", space.loop->check_every)};
  }
  std::vector<std::string> device_macros;
  for (const Define& define : space.defines) {
    const std::vector<Slot>& slots = define.value.slots();
    if (slots.empty() || slots.back() < space.device_slot(0)) continue;
    device_macros.push_back(element(space, define.macro, define.value));
  }
  return fmt::format(
      R"(template <>
struct LauncherOf<{0}::Parameters> : LauncherDefaults {{
  using Parameters = {0}::Parameters;
  using Size = TableOf<Parameters>::Size;
{8}{1}{2}{3}{4}{5}{6}{7}}};
)",
      own, geometry_function(space), list_function(space, "loop", loop),
      list_function(space, "symbol_bytes", symbols), list_function(space, "alignments", alignments),
      list_function(space, "device_macros", device_macros),
      scratch.empty() ? "" : shipped_variants(table, own) + list_function(space, "scratch", scratch),
      compute_function(space, signature), more);
}

}  // namespace autotune::codegen
