#include "codegen/params_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "codegen/cpp_text.hpp"
#include "codegen/spelling.hpp"
#include "embedded/runtime_selection.hpp"
#include "expr/names.hpp"
#include "space/code.hpp"

namespace autotune::codegen {
namespace {

static_assert(device_limits.size() == 11,
              "DeviceInfo and describe() under runtime/ must list the same limits");

constexpr std::string_view header_guide = R"(//
// The launch parameters that won on each tuned GPU. Plain C++17; needs no other header.
//
//   tuned::SPACE::best                 one configuration for all sizes; also TUNED_SPACE_PARAMETER
//   tuned::SPACE::select(gpu, size...) the configuration for a GPU and a size, at compile time or at run time
//
// With several GPUs here, `best` and the macros need -DTUNED_GPU=NAME. The launchers under tuned/ do not.
// The results follow the supporting code: look for "The GPUs".
)";

std::string gpu_number_macro(const NamedGpu& gpu) { return fmt::format("TUNED_IS_{}_", gpu.identifier); }

std::string device_literal(const Device& device) {
  std::string literal = "{" + string_literal(device.name);
  for (const DeviceLimit& limit : device_limits) literal += ", " + integer_literal(device.*limit.member);
  return literal + "}";
}

std::string gpu_section(const std::vector<NamedGpu>& gpus) {
  std::string enumerators;
  std::string devices;
  std::string names;
  std::string numbers;
  int number = 0;
  for (const NamedGpu& gpu : gpus) {
    enumerators += fmt::format("  {},\n", gpu.identifier);
    devices += fmt::format("    {},\n", device_literal(gpu.device));
    names += fmt::format("    \"{}\",\n", gpu.identifier);
    numbers += fmt::format("#define {} {}\n", gpu_number_macro(gpu), ++number);
  }
  return fmt::format(R"(// ---- The GPUs

namespace tuned {{

enum class gpu : int {{
{}}};

namespace detail {{
inline constexpr DeviceInfo devices[] = {{
{}}};
inline constexpr const char* gpu_names[] = {{
{}}};
}}  // namespace detail

constexpr const DeviceInfo& device_info(gpu model) {{ return detail::devices[static_cast<int>(model)]; }}
constexpr const char* to_string(gpu model) {{ return detail::gpu_names[static_cast<int>(model)]; }}

}}  // namespace tuned

// TUNED_CHOICE is the number of the GPU that TUNED_GPU names, or 0.
{}#define TUNED_PASTE(name) TUNED_IS_##name##_
#define TUNED_NUMBER(name) TUNED_PASTE(name)
#ifdef TUNED_GPU
#define TUNED_CHOICE TUNED_NUMBER(TUNED_GPU)
#else
#define TUNED_CHOICE {}
#endif
)",
                     enumerators, devices, names, numbers, gpus.size() == 1 ? 1 : 0);
}

/// An enumerator's number is its word's in the space's expressions.
std::string word_enum(const Space& space, const Parameter& parameter) {
  std::vector<std::string> enumerators;
  std::string cases;
  for (const int64_t word : parameter.values) {
    const std::string name = enumerator_of(space, word);
    enumerators.push_back(fmt::format("{} = {}", name, word));
    cases += fmt::format("  if (tuned_word == {}::{}) return {};\n", parameter.name, name,
                         string_literal(space.words.at(word)));
  }
  return fmt::format(R"(enum class {0} {{ {1} }};

constexpr const char* to_string({0} tuned_word) {{
{2}  return "";
}}

)",
                     parameter.name, fmt::join(enumerators, ", "), cases);
}

std::string parameter_types(const Space& space) {
  std::string enums;
  std::string members;
  for (const Parameter& parameter : space.parameters) {
    if (parameter.kind == ValueKind::word) enums += word_enum(space, parameter);
    members += fmt::format("  {} {};\n", parameter_type(space, parameter), parameter.name);
  }
  return fmt::format("{}struct Parameters {{\n{}}};\n", enums, members);
}

std::string corner_literal(const Size& corner) {
  std::vector<std::string> values;
  for (const int64_t value : corner) {
    if (value == std::numeric_limits<int64_t>::min()) {
      values.emplace_back("no_lower");
    } else {
      values.push_back(value == std::numeric_limits<int64_t>::max() ? "no_upper" : std::to_string(value));
    }
  }
  return sizes_literal(values);
}

std::string row_lines(const Table& table) {
  std::string lines;
  for (const TableRow& row : table.rows) {
    lines += fmt::format("      {{gpu::{}, {}, {}, {}, {}}},{}\n", row.gpu.identifier,
                         corner_literal(row.size), corner_literal(row.first), corner_literal(row.last),
                         parameters_literal(table.space, row.config),
                         &row == &table.rows.back() ? "  // the default, for any GPU" : "");
  }
  return lines;
}

std::string validity_checks(const Space& space) {
  std::string checks;
  for (const auto* conditions : {&space.requirements, &space.constraints}) {
    for (const Expression& condition : *conditions) {
      checks += fmt::format("    // {}\n    if (!holds({})) return false;\n", comment_text(condition.text()),
                            checked_code(space, condition));
    }
  }
  return checks;
}

std::string limit_checks(const Table& table) {
  const Space& space = table.space;
  std::set<std::string> checks;
  for (const auto& [config, code] : table.findings) {
    std::vector<std::string> bars;
    for (size_t d = 0; d < space.size_names.size(); ++d) {
      const Value* most = code.limits.sizes.find(space.size_names[d]);
      if (const auto* number = std::get_if<int64_t>(most))
        bars.push_back(fmt::format("size.at[{}] > {}", d, integer_literal(*number)));
    }
    for (const Argument* buffer : space.buffers()) {
      if (code.limits.buffer_bytes > 0 && !buffer->count.slots().empty())
        bars.push_back(fmt::format("!holds(at_most({}, exactly({})))", bytes_code(space, *buffer),
                                   code.limits.buffer_bytes));
    }
    if (bars.empty()) continue;
    checks.insert(fmt::format(
        "    // This variant fails at larger sizes.\n    if ({} &&\n        ({})) return false;\n",
        is_variant_code(space, config), fmt::join(bars, " ||\n         ")));
  }
  return fmt::to_string(fmt::join(checks, ""));
}

std::string table_struct(const Table& table) {
  const Space& space = table.space;
  const std::string checks = validity_checks(space) + limit_checks(table);
  return fmt::format(
      R"(template <>
struct TableOf<::tuned::{title}::Parameters> {{
  using Parameters = ::tuned::{title}::Parameters;
  using Size = Sizes<{count}>;  // {sizes}

  // GPU, tuned size, first and last size served, parameters
  static constexpr Row<Parameters, {count}> rows[] = {{
{rows}  }};

  static constexpr bool is_valid({list}) {{
{checks}    return true;
  }}
}};
)",
      fmt::arg("title", space.title()), fmt::arg("count", std::max<size_t>(space.size_names.size(), 1)),
      fmt::arg("sizes",
               space.size_names.empty() ? "unused" : fmt::to_string(fmt::join(space.size_names, ", "))),
      fmt::arg("rows", row_lines(table)), fmt::arg("list", parameter_list(checks)),
      fmt::arg("checks", checks));
}

std::string select_functions(const Space& space) {
  LocalNames names(space);
  const std::vector<std::string> sizes = names.add_all(space.size_names);
  std::string declarations;
  for (const std::string& declaration : size_declarations(sizes)) declarations += ", " + declaration;
  const std::string device = names.add("device");
  return fmt::format(R"(constexpr Selection<Parameters> select(const DeviceInfo& {0}{1}) {{
  return ::tuned::detail::select<Parameters>({0}, {2});
}}
constexpr Selection<Parameters> select(gpu {0}{1}) {{
  return ::tuned::detail::select<Parameters>(::tuned::device_info({0}), {2});
}}
)",
                     device, declarations, sizes_literal(sizes));
}

std::string best_definitions(const Space& space, const Config& config) {
  std::string code = fmt::format("[[maybe_unused]] static constexpr Parameters best{};\n",
                                 parameters_literal(space, config));
  for (size_t i = 0; i < config.size(); ++i) {
    code += fmt::format("#define {} {}\n", parameter_macro(space, space.parameters[i]),
                        cpp_value(space, i, config[i]));
  }
  return code;
}

std::vector<std::string> tuned_gpus(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.best.size());
  for (const BestConfig& best : table.best) names.push_back(best.gpu.identifier);
  return names;
}

/// Every compiler names an incomplete type when it is used, and not before: so its name is the message.
std::string unusable_best(const Table& table) {
  const std::string type =
      table.best.empty() ? "needs_retuning"
                         : fmt::format("needs_TUNED_GPU_set_to_{}", fmt::join(tuned_gpus(table), "_OR_"));
  std::string code = fmt::format("extern const struct {} best;\n", type);
  for (const Parameter& parameter : table.space.parameters) {
    code += fmt::format("#define {} (sizeof(::tuned::{}::{}))\n", parameter_macro(table.space, parameter),
                        table.space.title(), type);
  }
  return code;
}

std::string space_section(const Table& table) {
  const Space& space = table.space;
  const auto definitions = [&](const BestConfig& best) { return best_definitions(space, best.config); };
  // The tuner compiles a source's host code too, for whichever GPU, so `best` must exist there.
  const std::string unchosen =
      fmt::format("#ifdef {}\n{}#else\n{}#endif\n", kernels_only_macro,
                  best_definitions(space, table.rows.back().config), unusable_best(table));
  const std::string own = "tuned::" + space.title();
  return fmt::format(
      "\n// ---- {}\n\n{}\n{}\n{}", space.title(),
      in_namespace(own, parameter_types(space) + "\n" + for_chosen_gpu(table, definitions, unchosen)),
      in_namespace("tuned::detail", table_struct(table)), in_namespace(own, select_functions(space)));
}

}  // namespace

std::string for_chosen_gpu(const Table& table, const std::function<std::string(const BestConfig&)>& code_of,
                           const std::string& otherwise) {
  std::string code;
  for (const BestConfig& best : table.best) {
    code += fmt::format("#{} TUNED_CHOICE == {}\n{}", code.empty() ? "if" : "elif",
                        gpu_number_macro(best.gpu), code_of(best));
  }
  return code.empty() ? otherwise : fmt::format("{}#else\n{}#endif\n", code, otherwise);
}

std::string no_best_message(const Table& table) {
  if (table.best.empty()) return table.space.title() + " needs retuning";
  return fmt::format("{} needs -DTUNED_GPU=NAME, where NAME is one of: {}", table.space.title(),
                     fmt::join(tuned_gpus(table), ", "));
}

std::string params_header(const Catalog& catalog) {
  std::string code = fmt::format("{}\n{}\n{}", checked_arithmetic_source(), embedded::runtime_selection,
                                 gpu_section(catalog.gpus));
  std::set<std::string> macros;
  for (const TunedFile& file : catalog.files) {
    for (const Table& table : file.tables) {
      code += space_section(table);
      macros.merge(possible_macros(table.space));
    }
  }
  return fmt::format("{}{}#ifndef TUNED_PARAMS_H\n#define TUNED_PARAMS_H\n\n{}\n#endif  // TUNED_PARAMS_H\n",
                     generated_notice, header_guide, shielded_from(macros, code));
}

}  // namespace autotune::codegen
