#include "codegen/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "codegen/cpp_text.hpp"
#include "codegen/expression_code.hpp"
#include "codegen/formulas.hpp"
#include "codegen/macro_kernel.hpp"
#include "codegen/options.hpp"
#include "codegen/runtime_files.hpp"
#include "codegen/scratch.hpp"
#include "codegen/signature.hpp"
#include "codegen/spelling.hpp"
#include "space/code.hpp"

namespace autotune::codegen {
namespace {

std::string kernel_function_name(const Space& space, const Namespaces& namespaces) {
  return fmt::format("tuned_kernel_of_{}{}{}", namespaces.space, space.instance.empty() ? "" : "_",
                     space.instance);
}

/// The space's AddressOf, for use in a function whose template parameter is `Space`.
std::string address_function(const Space& space, const Namespaces& namespaces) {
  return space.has_macros() ? "detail::kernel_in_program<Space>"
                            : fmt::format("::{}<Space>", kernel_function_name(space, namespaces));
}

/// The function that gives each row's kernel. It is at global scope, where names mean what they meant to the
/// tuner. It is a template, so that no kernel is compiled unless the launcher is called.
std::string kernel_function(const Table& table, const Namespaces& namespaces) {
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
                     kernel_function_name(table.space, namespaces), kernels_only_macro, cases);
}

/// The members of a LauncherOf that have an entry for each row.
std::string code_members(const Table& table) {
  std::vector<int> oldest(table.rows.size());
  std::ranges::transform(table.rows, oldest.begin(), &TableRow::oldest_architecture);
  std::string members = fmt::format(
      "  static constexpr int oldest_architecture[] = {{{}}};  // of each row\n", fmt::join(oldest, ", "));
  std::vector<std::ptrdiff_t> first_alike(table.rows.size());
  std::ranges::transform(table.rows, first_alike.begin(), [&](const TableRow& row) {
    return std::ranges::find(table.rows, row.config, &TableRow::config) - table.rows.begin();
  });
  members += fmt::format("  using FirstRowWithSameParameters = std::integer_sequence<int, {}>;\n",
                         fmt::join(first_alike, ", "));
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

/// The text of the space's `ConstantsOf`, which gives a row's parameters as compile-time constants.
std::string constants_struct(const Space& space, const std::string& own) {
  std::string members;
  for (const Parameter& parameter : space.parameters) {
    members += fmt::format(
        "  static constexpr auto {0} = detail::TableOf<Parameters>::rows[tuned_row].parameters.{0};\n",
        parameter.name);
  }
  return fmt::format(R"(template <int tuned_row>
struct ConstantsOf<{0}::Parameters, tuned_row> {{
  using Parameters = {0}::Parameters;
{1}}};
)",
                     own, members);
}

std::string plan_call(const Space& space, const Namespaces& namespaces, const std::vector<std::string>& sizes,
                      const std::vector<std::string>& pointers) {
  return fmt::format("detail::Planner<Space, {}>::plan({}, {{{}}})", address_function(space, namespaces),
                     sizes_literal(sizes), fmt::join(pointers, ", "));
}

std::string address_of_argument(const LaunchArgument& passed, const std::string& plan) {
  const auto& [argument, name, is_computed] = passed;
  if (is_computed) return fmt::format("&{}.scalars.{}", plan, name);
  if (argument->kind == Argument::Kind::aggregate) return name + ".address";
  return fmt::format("&{}{}", name, argument->value || argument->texture ? "" : ".address");
}

std::string launch_function(const Table& table, const Namespaces& namespaces, LaunchSignature signature) {
  const Space& space = table.space;
  const std::string stream = signature.names.add("stream");
  const std::string plan = signature.names.add("plan");
  const std::string steps = signature.names.add("steps");
  std::vector<std::string> given;
  for (std::string& declaration : signature.declarations) {
    given.push_back(declaration.substr(declaration.rfind(' ') + 1));
    // An argument may be used only by the reference or a `setup` kernel, and by no step.
    if (space.steps.size() > 1) declaration.insert(0, "[[maybe_unused]] ");
  }
  signature.declarations.push_back(fmt::format("cudaStream_t {} = nullptr", stream));

  std::vector<std::string> aligned;
  for (const LaunchArgument& passed : signature.arguments) {
    if (needs_alignment(table, *passed.argument)) aligned.push_back(signature.pointer_to(*passed.argument));
  }
  std::string lists = unset_symbol_checks(space, plan);
  if (table.fills_scratch)
    lists += scratch_fill_statement(space, signature, plan, stream, ScratchPointers::among_arguments);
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
      fmt::join(signature.declarations, ",\n    "), plan,
      plan_call(space, namespaces, signature.sizes, aligned), lists, steps, fmt::join(list_names, ", "), run);
}

std::string symbol_functions(const Space& space, const Namespaces& namespaces) {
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
                               address_function(space, namespaces), index, data, sizes_literal(sizes));
    };
    add("set", "Copies into the kernel's variable, from host or device memory.", "const void*");
    if (symbol->is_result()) add("get", "Copies out of the kernel's variable.", "void*");
    ++index;
  }
  return functions;
}

std::string dispatch_function(const Table& table, const Namespaces& namespaces) {
  const Space& space = table.space;
  LocalNames names(space);
  const std::vector<std::string> sizes = names.add_all(space.size_names);
  const std::string visitor = names.add("visitor");
  std::vector<std::string> declarations = size_declarations(sizes);
  declarations.push_back("Visitor&& " + visitor);
  constexpr std::string_view refusal =
      R"cpp(static_assert(
                sizeof(Space) == 0,
                "one launch can leave scratch in a state that breaks the next, so dispatch must fill it: "
                "call dispatch(scratch..., sizes..., stream, visitor)");
      )cpp";
  return fmt::format(R"(
/// Calls `[](auto p) {{...}}` or `[](auto p, const tuned::LaunchShape& shape) {{...}}` with the row that `launch`
/// takes for aligned pointers. The members of `p` are constants, and can be template arguments.
template <class Visitor, class Space = Parameters>
static cudaError_t dispatch({}) {{
{}  return detail::dispatch<Space>({}, {});
}}
)",
                     fmt::join(declarations, ", "), table.fills_scratch && has_scratch(space) ? refusal : "",
                     plan_call(space, namespaces, sizes, {}), visitor);
}

std::string dispatch_with_scratch(const Table& table, const Namespaces& namespaces,
                                  LaunchSignature signature) {
  const Space& space = table.space;
  if (!has_scratch(space)) return "";
  const std::string stream = signature.names.add("stream");
  const std::string visitor = signature.names.add("visitor");
  const std::string plan = signature.names.add("plan");
  std::vector<std::string> declarations = scratch_declarations(signature);
  declarations.push_back("cudaStream_t " + stream);
  for (std::string& declaration : declarations) declaration.insert(0, "[[maybe_unused]] ");
  return fmt::format(
      R"(
/// The same, but it first fills the scratch on the stream if `launch` would.
template <class Visitor, class Space = Parameters>
static cudaError_t dispatch(
    {0},
    Visitor&& {1}) {{
  const auto& {2} = {3};
{4}  return detail::dispatch<Space>({2}, {1});
}}
)",
      fmt::join(declarations, ",\n    "), visitor, plan, plan_call(space, namespaces, signature.sizes, {}),
      table.fills_scratch
          ? scratch_fill_statement(space, signature, plan, stream, ScratchPointers::own_parameters)
          : "");
}

/// The namespace of `launch` and the other functions.
std::string functions_namespace(const Space& space, const Namespaces& namespaces) {
  return fmt::format("{}::{}::tuned_launcher", runtime_namespace(), namespaces.of_instance(space.instance));
}

std::string instance_section(const Table& table, const Namespaces& namespaces) {
  const Space& space = table.space;
  const std::string own = namespaces.of_instance(space.instance);
  const LaunchSignature signature = launch_signature(space);
  const std::string details =
      embedded_declarations(table) +
      launcher_formulas(table, signature, own, code_members(table) + scratch_fill_members(space)) + "\n" +
      constants_struct(space, own);
  const std::string functions = launch_function(table, namespaces, signature) +
                                symbol_functions(space, namespaces) + dispatch_function(table, namespaces) +
                                dispatch_with_scratch(table, namespaces, signature) +
                                scratch_functions(space, signature);
  return fmt::format("\n{}\n{}",
                     without_shadow_warnings(in_namespace(runtime_namespace() + "::detail", details)),
                     in_namespace(functions_namespace(space, namespaces), functions));
}

std::string usage_note(const Space& space) {
  if (!space.has_macros()) {
    return fmt::format("Include {} before it.", comment_text(space.source.filename().string()));
  }
  return fmt::format("Build {}.tuned.cpp into the same program: see rules.mk.", space.name);
}

}  // namespace

std::string launcher_header(const TunedFile& file, const Namespaces& namespaces) {
  std::set<std::string> includes;
  std::string kernels;
  std::string sections;
  std::vector<Export> exports;
  for (const Table& table : file.tables) {
    for (const Argument& argument : table.space.arguments) {
      const std::string_view header = traits_of(argument.type).header;
      if (!header.empty()) includes.insert(fmt::format("#include <{}>\n", header));
    }
    if (!table.space.has_macros()) kernels += kernel_function(table, namespaces);
    sections += instance_section(table, namespaces);
    exports.push_back({table.space.title(), functions_namespace(table.space, namespaces)});
  }
  const Space& space = file.tables.front().space;
  if (!space.has_macros())
    kernels.insert(0, options_guard(space) + "#include \"detail/kernel_address.cuh\"\n\n");
  const std::string code = fmt::format(
      "{}#include \"detail/{}.cuh\"\n{}{}{}{}", fmt::join(includes, ""), space.loop ? "loop" : "launch",
      space.has_macros() ? "#include \"detail/program.cuh\"\n" : "",
      has_scratch(space) ? "#include \"detail/scratch.cuh\"\n" : "",
      symbols_of(space).empty() ? "" : "#include \"detail/symbols.cuh\"\n", sections);
  const std::set<std::string> macros = possible_macros(file);
  return fmt::format("{0}// The launcher of {1}. {2}\n#include \"{1}.h\"  // the tuned values\n\n{3}\n{4}",
                     generated_notice, file.name, usage_note(space),
                     guarded(namespaces.space + "_launcher", kernels + shielded_from(macros, code)),
                     shielded_from(macros, exported(exports)));
}

}  // namespace autotune::codegen
