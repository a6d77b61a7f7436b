#include "codegen/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "codegen/cpp_text.hpp"
#include "codegen/formulas.hpp"
#include "codegen/macro_kernel.hpp"
#include "codegen/options.hpp"
#include "codegen/scratch.hpp"
#include "codegen/signature.hpp"
#include "codegen/spelling.hpp"
#include "space/code.hpp"

namespace autotune::codegen {
namespace {

/// Lengths keep the space `a_b` apart from the instance `b` of `a`.
std::string kernel_function_name(const Space& space) {
  if (space.instance.empty()) return "tuned_kernel_of_" + space.name;
  return fmt::format("tuned_kernel_{}_of_{}_{}", space.name.size(), space.name, space.instance);
}

/// The space's AddressOf, in a function whose template parameter is `Space`.
std::string address_function(const Space& space) {
  return space.has_macros() ? "detail::kernel_in_program<Space>"
                            : fmt::format("::{}<Space>", kernel_function_name(space));
}

/// At global scope, names mean what they meant to the tuner. As a template, it builds no kernel until used.
std::string kernel_function(const Table& table) {
  std::map<std::string, std::vector<size_t>> rows_by_kernel;
  for (size_t i = 0; i < table.rows.size(); ++i)
    rows_by_kernel[addresses_code(table.space, table.rows[i].config)].push_back(i);
  std::string cases;
  for (const auto& [kernel, rows] : rows_by_kernel) {
    cases += fmt::format("    case {}:\n      return {};\n", fmt::join(rows, ":\n    case "), kernel);
  }
  return fmt::format(R"(template <class>
static const void* {}(int tuned_row, int tuned_index) {{
  switch (tuned_row) {{
#ifndef {}
{}#endif
    default:
      return nullptr;
  }}
}}

)",
                     kernel_function_name(table.space), kernels_only_macro, cases);
}

/// The members of a LauncherOf that tell its rows' code apart.
std::string code_members(const Table& table) {
  std::vector<int> oldest(table.rows.size());
  std::ranges::transform(table.rows, oldest.begin(), &TableRow::oldest_architecture);
  std::string members = fmt::format(
      "  static constexpr int oldest_architecture[] = {{{}}};  // of each row\n", fmt::join(oldest, ", "));
  if (!table.space.has_macros()) return members;
  std::string cases;
  for (const MacroProgram& program : macro_programs(table)) {
    const bool is_default = program.rows.back() + 1 == table.rows.size();
    cases += fmt::format(
        "      {}:\n        return Loaded::loaded<{}>();  // {}.cu\n",
        is_default ? "default" : fmt::format("case {}", fmt::join(program.rows, ":\n      case ")),
        program.symbol, program.stem);
  }
  return members + fmt::format(R"(  static constexpr bool has_programs = true;
  using Loaded = Program<{}>;

  static const Loaded& program(int row) {{
    switch (row) {{
{}    }}
  }}

)",
                               table.space.steps.size(), cases);
}

std::string embedded_declarations(const Table& table) {
  std::string lines;
  for (const MacroProgram& program : macro_programs(table))
    lines += fmt::format("extern \"C\" const char* const {}[];\n", program.symbol);
  return lines.empty() ? "" : lines + "\n";
}

/// Statements that refuse a launch which would read a program's own copy of an input symbol before it has a
/// value.
std::string unset_symbol_checks(const Space& space, const std::string& plan) {
  std::string checks;
  for (int index = 0; const Argument* symbol : symbols_of(space)) {
    if (space.has_macros() && symbol->is_input()) {
      checks += fmt::format(
          "  if (detail::is_unset<Space, {}>({}, \" {} \")) return cudaErrorIllegalState;  // call set_{} "
          "first\n",
          index, plan, plain_name_of_symbol(space, *symbol), symbol->name);
    }
    ++index;
  }
  return checks;
}

std::string constants_struct(const Space& space) {
  std::string members;
  for (const Parameter& parameter : space.parameters) {
    members += fmt::format(
        "  static constexpr auto {0} = detail::TableOf<Parameters>::rows[tuned_row].parameters.{0};\n",
        parameter.name);
  }
  return fmt::format(R"(template <int tuned_row>
struct ConstantsOf<::tuned::{0}::Parameters, tuned_row> {{
  using Parameters = ::tuned::{0}::Parameters;
{1}}};
)",
                     space.title(), members);
}

std::string plan_call(const Space& space, const std::vector<std::string>& sizes,
                      const std::vector<std::string>& pointers) {
  return fmt::format("detail::Planner<Space, {}>::plan({}, {{{}}})", address_function(space),
                     sizes_literal(sizes), fmt::join(pointers, ", "));
}

std::string address_of_argument(const LaunchArgument& passed, const std::string& plan) {
  const auto& [argument, name, is_computed] = passed;
  if (is_computed) return fmt::format("&{}.scalars.{}", plan, name);
  if (argument->kind == Argument::Kind::aggregate) return name + ".address";
  return fmt::format("&{}{}", name, argument->value || argument->texture ? "" : ".address");
}

std::string launch_function(const Table& table, LaunchSignature signature) {
  const Space& space = table.space;
  const std::string stream = signature.names.add("stream");
  const std::string plan = signature.names.add("plan");
  const std::string steps = signature.names.add("steps");
  std::vector<std::string> given;
  for (std::string& declaration : signature.declarations) {
    given.push_back(declaration.substr(declaration.rfind(' ') + 1));
    // The reference or a set-up may take what no step does.
    if (space.steps.size() > 1) declaration.insert(0, "[[maybe_unused]] ");
  }
  signature.declarations.push_back(fmt::format("cudaStream_t {} = nullptr", stream));

  std::vector<std::string> aligned;
  for (const LaunchArgument& passed : signature.arguments) {
    if (needs_alignment(table, *passed.argument)) aligned.push_back(signature.pointer_to(*passed.argument));
  }
  std::string lists = unset_symbol_checks(space, plan);
  if (table.fills_scratch) lists += scratch_fill_statement(space, signature, plan, stream);
  std::vector<std::string> list_names;
  for (const Step& step : space.steps) {
    std::vector<std::string> addresses(std::max<size_t>(1, step.arguments.size()), "nullptr");
    std::ranges::transform(step.arguments, addresses.begin(), [&](size_t index) {
      return address_of_argument(signature.arguments[index], plan);
    });
    list_names.push_back(signature.names.add(fmt::format("step_{}", list_names.size())));
    lists += fmt::format("  const void* {}[] = {{{}}};\n", list_names.back(), fmt::join(addresses, ", "));
  }
  const std::string run =
      space.loop ? fmt::format("launch_loop({}, {}, {}.address, {}, {})", plan, steps,
                               signature.arguments[space.loop->flag].name, stream, fmt::join(given, ", "))
                 : fmt::format("launch({}, {}, {})", plan, steps, stream);
  return fmt::format(
      R"(/// Launches the row for the current GPU and these sizes. cudaErrorInvalidValue if none is valid.
template <class Space = Parameters>
static cudaError_t launch(
    {}) {{
  const auto& {} = {};
{}  const void** const {}[] = {{{}}};
  return detail::{};
}}
)",
      fmt::join(signature.declarations, ",\n    "), plan, plan_call(space, signature.sizes, aligned), lists,
      steps, fmt::join(list_names, ", "), run);
}

std::string symbol_functions(const Space& space) {
  LocalNames names(space);
  const std::vector<std::string> sizes = names.add_all(space.size_names);
  const std::string data = names.add("data");
  const std::string stream = names.add("stream");
  std::string functions;
  for (int index = 0; const Argument* symbol : symbols_of(space)) {
    const auto add = [&](std::string_view verb, std::string_view comment, std::string_view pointer) {
      std::vector<std::string> declarations = size_declarations(sizes);
      declarations.insert(declarations.begin(), fmt::format("{} {}", pointer, data));
      functions += fmt::format(R"(
/// {0}
template <class Space = Parameters>
static cudaError_t {1}_{2}({3}, cudaStream_t {4} = nullptr) {{
  return detail::{1}_symbol<Space, {5}, {6}>({7}, {8}, {4});
}}
)",
                               comment, verb, symbol->name, fmt::join(declarations, ", "), stream,
                               address_function(space), index, data, sizes_literal(sizes));
    };
    add("set", "Copies into the kernel's variable, from host or device memory.", "const void*");
    if (symbol->is_result()) add("get", "Copies out of the kernel's variable.", "void*");
    ++index;
  }
  return functions;
}

std::string dispatch_function(const Space& space) {
  LocalNames names(space);
  const std::vector<std::string> sizes = names.add_all(space.size_names);
  const std::string visitor = names.add("visitor");
  std::vector<std::string> declarations = size_declarations(sizes);
  declarations.push_back("Visitor&& " + visitor);
  return fmt::format(R"(
/// Calls `[](auto p) {{...}}` or `[](auto p, const tuned::LaunchShape& shape) {{...}}` with the row that `launch`
/// takes for aligned pointers. The members of `p` are constants, fit to be template arguments.
template <class Visitor, class Space = Parameters>
static cudaError_t dispatch({}) {{
  return detail::dispatch<Space>({}, {});
}}
)",
                     fmt::join(declarations, ", "), plan_call(space, sizes, {}), visitor);
}

std::string instance_section(const Table& table) {
  const Space& space = table.space;
  const LaunchSignature signature = launch_signature(space);
  const std::string functions = launch_function(table, signature) + symbol_functions(space) +
                                dispatch_function(space) + scratch_functions(space, signature);
  return fmt::format(
      "\n{}\n{}",
      in_namespace("tuned::detail", embedded_declarations(table) +
                                        launcher_formulas(table, signature,
                                                          code_members(table) + scratch_fill_members(space)) +
                                        "\n" + constants_struct(space)),
      in_namespace("tuned::" + space.title(), functions));
}

std::string usage_note(const Space& space) {
  if (!space.has_macros()) {
    return fmt::format("Include {} before it.", comment_text(space.source.filename().string()));
  }
  return fmt::format("Build {}.tuned.cpp into the same program: see rules.mk.", space.name);
}

}  // namespace

std::string launcher_header(const TunedFile& file) {
  std::set<std::string> includes;
  std::set<std::string> macros;
  std::string kernels;
  std::string sections;
  for (const Table& table : file.tables) {
    for (const Argument& argument : table.space.arguments) {
      const std::string_view header = traits_of(argument.type).header;
      if (!header.empty()) includes.insert(fmt::format("#include <{}>\n", header));
    }
    macros.merge(possible_macros(table.space));
    if (!table.space.has_macros()) kernels += kernel_function(table);
    sections += instance_section(table);
  }
  const Space& space = file.tables.front().space;
  const std::string kernel_needs =
      !space.has_macros() ? options_guard(space) + "#include \"detail/kernel_address.cuh\"\n\n" : "";
  const std::string code = fmt::format(
      "{}#include \"detail/{}.cuh\"\n{}{}{}{}", fmt::join(includes, ""), space.loop ? "loop" : "launch",
      space.has_macros() ? "#include \"detail/program.cuh\"\n" : "",
      has_scratch(space) ? "#include \"detail/scratch.cuh\"\n" : "",
      symbols_of(space).empty() ? "" : "#include \"detail/symbols.cuh\"\n", sections);
  return fmt::format("{}// The launcher of {}. {}\n#pragma once\n\n{}{}{}", generated_notice, file.name,
                     usage_note(space), kernel_needs, kernels, shielded_from(macros, code));
}

}  // namespace autotune::codegen
