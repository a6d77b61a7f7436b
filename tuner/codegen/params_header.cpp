#include "codegen/params_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "base/hash.hpp"
#include "codegen/costs.hpp"
#include "codegen/cpp_text.hpp"
#include "codegen/expression_code.hpp"
#include "codegen/runtime_files.hpp"
#include "codegen/spelling.hpp"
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
// tuned/SPACE.h has one space alone, and changes only with that space.
//
// The tuned values come first, after a few types. The code of `select` follows them. Each namespace's name ends
// with a hash of its contents, so that libraries with different output folders can be linked together.
)";

std::string gpu_number_macro(const NamedGpu& gpu) { return fmt::format("TUNED_IS_{}_", gpu.identifier); }

std::string device_literal(const Device& device) {
  std::string literal = "{" + string_literal(device.name);
  for (const DeviceLimit& limit : device_limits) literal += ", " + integer_literal(device.*limit.member);
  return literal + "}";
}

std::string gpu_definitions(const std::vector<NamedGpu>& gpus) {
  std::string enumerators;
  std::string devices;
  std::string names;
  for (const NamedGpu& gpu : gpus) {
    enumerators += fmt::format("  {},\n", gpu.identifier);
    devices += fmt::format("    {},\n", device_literal(gpu.device));
    names += fmt::format("    \"{}\",\n", gpu.identifier);
  }
  return fmt::format(R"(enum class gpu : int {{
{}}};

inline constexpr DeviceInfo tuned_devices[] = {{
{}}};
inline constexpr const char* tuned_gpu_names[] = {{
{}}};

constexpr const DeviceInfo& device_info(gpu model) {{ return tuned_devices[static_cast<int>(model)]; }}
constexpr const char* to_string(gpu model) {{ return tuned_gpu_names[static_cast<int>(model)]; }}
)",
                     enumerators, devices, names);
}

std::string gpu_section(const std::vector<NamedGpu>& gpus) {
  // A GPU's number is a hash of its name, so that all output folders define these macros alike.
  std::string numbers;
  for (const NamedGpu& gpu : gpus)
    numbers +=
        fmt::format("#define {} 0x1{}\n", gpu_number_macro(gpu), hash_of(gpu.identifier).substr(0, 12));
  const std::string name = gpus_namespace(gpus);
  const std::string in_full = runtime_namespace() + "::" + name;
  const std::string code = fmt::format(R"({}
// TUNED_CHOICE is the number of the GPU that TUNED_GPU names, or 0.
{}#define TUNED_IS_TUNED_GPU_ 0
#define TUNED_PASTE(name) TUNED_IS_##name##_
#define TUNED_NUMBER(name) TUNED_PASTE(name)
#define TUNED_CHOICE TUNED_NUMBER(TUNED_GPU)
)",
                                       in_namespace(in_full, gpu_definitions(gpus)), numbers);
  return guarded(name, code) + "\n" + exported_once(name, {{"", runtime_namespace()}, {"", in_full}}, "");
}

/// Each enumerator has the number by which the space's expressions know that word.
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
    members += fmt::format("  {} {};\n", parameter_type(parameter), parameter.name);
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
    lines += fmt::format("    {{gpu::{}, {}, {}, {}, {}}},{}\n", row.gpu.identifier, corner_literal(row.size),
                         corner_literal(row.first), corner_literal(row.last),
                         parameters_literal(table.space, row.config),
                         &row == &table.rows.back() ? "  // the default, for any GPU" : "");
  }
  return lines;
}

std::string validity_checks(const Space& space) {
  std::string checks;
  for (const auto* conditions : {&space.requirements, &space.constraints}) {
    for (const Expression& condition : *conditions) {
      const std::string code = checked_code(space, condition);
      if (code != condition.text()) checks += fmt::format("    // {}\n", comment_text(condition.text()));
      checks += fmt::format("    if (!holds({})) return false;\n", code);
    }
  }
  return checks;
}

std::string limit_checks(const Table& table) {
  const Space& space = table.space;
  std::set<std::string> checks;
  for (const auto& [config, code] : table.findings) {
    std::vector<std::string> too_large;
    for (size_t d = 0; d < space.size_names.size(); ++d) {
      const Value* most = code.limits.sizes.find(space.size_names[d]);
      if (const auto* number = std::get_if<int64_t>(most))
        too_large.push_back(fmt::format("size.at[{}] > {}", d, integer_literal(*number)));
    }
    for (const Argument* buffer : space.buffers()) {
      if (code.limits.buffer_bytes > 0 && !buffer->count.slots().empty())
        too_large.push_back(
            fmt::format("!holds({} <= {})", bytes_code(space, *buffer), code.limits.buffer_bytes));
    }
    if (too_large.empty()) continue;
    checks.insert(fmt::format(
        "    // This variant fails at larger sizes.\n    if ({} &&\n        ({})) return false;\n",
        is_variant_code(space, config), fmt::join(too_large, " ||\n         ")));
  }
  return fmt::to_string(fmt::join(checks, ""));
}

size_t size_count(const Space& space) { return std::max<size_t>(space.size_names.size(), 1); }

std::string rows_array(const Table& table) {
  const Space& space = table.space;
  std::vector<std::string> names(space.parameters.size());
  std::ranges::transform(space.parameters, names.begin(), &Parameter::name);
  return fmt::format(R"(// GPU, tuned size {{{}}}, first and last size served, {{{}}}
inline constexpr detail::Row<gpu, Parameters, {}> tuned_rows[] = {{
{}}};
)",
                     fmt::join(space.size_names, ", "), fmt::join(names, ", "), size_count(space),
                     row_lines(table));
}

std::string table_struct(const Table& table, const std::string& own) {
  // Inlined into the rows' costs, most of `is_valid` is worked out at compile time.
  const std::string costs = cost_members(table);
  return fmt::format(R"(template <>
struct TableOf<{0}::Parameters> : TableDefaults {{
  using Parameters = {0}::Parameters;
  using Size = Sizes<{1}>;
  static constexpr const auto& rows = {0}::tuned_rows;

  {4}static constexpr bool is_valid({2}{3}}};
)",
                     own, size_count(table.space),
                     parameters_and_body(table.space, validity_checks(table.space) + limit_checks(table) +
                                                          "    return true;\n"),
                     costs, costs.empty() ? "" : "[[gnu::always_inline]] ");
}

std::string select_functions(const Space& space) {
  LocalNames names(space);
  const std::vector<std::string> sizes = names.add_all(space.size_names);
  std::string declarations;
  for (const std::string& declaration : size_declarations(sizes)) declarations += ", " + declaration;
  const std::string device = names.add("device");
  return fmt::format(R"(constexpr Selection<Parameters> select(const DeviceInfo& {0}{1}) {{
  return detail::select<Parameters>({0}, {2});
}}
constexpr Selection<Parameters> select(gpu {0}{1}) {{
  return detail::select<Parameters>(device_info({0}), {2});
}}
)",
                     device, declarations, sizes_literal(sizes));
}

std::vector<std::string> tuned_gpus(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.best.size());
  for (const BestConfig& best : table.best) names.push_back(best.gpu.identifier);
  return names;
}

/// The type of `best` where no GPU is chosen. It is incomplete, so the compiler prints this name if `best` is
/// used, and says nothing otherwise.
std::string missing_best_type(const Table& table) {
  return table.best.empty() ? "needs_retuning"
                            : fmt::format("needs_TUNED_GPU_set_to_{}", fmt::join(tuned_gpus(table), "_OR_"));
}

/// `code_of` the chosen GPU's `best`, or `missing`. The tuner compiles a source's host code without choosing
/// a GPU, and gets the default.
std::string for_best(const Table& table, const Namespaces& namespaces,
                     const std::function<std::string(const Config&)>& code_of, const std::string& missing) {
  return for_chosen_gpu(
      table, namespaces, [&](const BestConfig& best) { return code_of(best.config); },
      fmt::format("#ifdef {}\n{}#else\n{}#endif\n", kernels_only_macro, code_of(table.rows.back().config),
                  missing));
}

std::string best_constant(const Table& table, const Namespaces& namespaces) {
  const auto definition = [&](const Config& config) {
    return fmt::format("[[maybe_unused]] static constexpr Parameters best{};\n",
                       parameters_literal(table.space, config));
  };
  return for_best(table, namespaces, definition,
                  fmt::format("extern const struct {} best;\n", missing_best_type(table)));
}

std::string best_macros(const Table& table, const Namespaces& namespaces) {
  const Space& space = table.space;
  const auto macros = [&](const auto& value_of_parameter) {
    std::string lines;
    for (size_t i = 0; i < space.parameters.size(); ++i)
      lines +=
          fmt::format("#define {} {}\n", parameter_macro(space, space.parameters[i]), value_of_parameter(i));
    return lines;
  };
  return for_best(
      table, namespaces,
      [&](const Config& config) { return macros([&](size_t i) { return cpp_value(space, i, config[i]); }); },
      macros([&](size_t) {
        return fmt::format("(sizeof(::tuned::{}::{}))", space.title(), missing_best_type(table));
      }));
}

/// A space's `Parameters`, rows, `best` and macros. They need only types.hpp and the GPUs.
std::string values_section(const TunedFile& file, const Namespaces& namespaces) {
  std::vector<std::string> instances;
  std::vector<Export> exports;
  std::string macros;
  for (const Table& table : file.tables) {
    const std::string own = runtime_namespace() + "::" + namespaces.of_instance(table.space.instance);
    instances.push_back(in_namespace(
        own, fmt::format("using {}::gpu;\nusing detail::no_lower;\nusing detail::no_upper;\n\n{}\n{}\n{}",
                         namespaces.gpus, parameter_types(table.space), rows_array(table),
                         best_constant(table, namespaces))));
    exports.push_back({table.space.title(), own});
    macros += "\n" + best_macros(table, namespaces);
  }
  return guarded(namespaces.space + "_values", fmt::to_string(fmt::join(instances, "\n"))) + "\n" +
         exported_once(namespaces.space, exports, macros);
}

/// A space's constraints and `select`.
std::string select_section(const TunedFile& file, const Namespaces& namespaces) {
  std::vector<std::string> parts;
  for (const Table& table : file.tables) {
    const std::string own = namespaces.of_instance(table.space.instance);
    parts.push_back(in_namespace(runtime_namespace() + "::detail", table_struct(table, own)));
    parts.push_back(in_namespace(runtime_namespace() + "::" + own, select_functions(table.space)));
  }
  return guarded(namespaces.space + "_select",
                 without_shadow_warnings(fmt::to_string(fmt::join(parts, "\n"))));
}

}  // namespace

std::string for_chosen_gpu(const Table& table, const Namespaces& namespaces,
                           const std::function<std::string(const BestConfig&)>& code_of,
                           const std::string& otherwise) {
  std::string code;
  for (const BestConfig& best : table.best) {
    code += fmt::format("#{} {}TUNED_CHOICE == {}\n{}", code.empty() ? "if" : "elif",
                        namespaces.has_one_gpu ? "!defined(TUNED_GPU) || " : "", gpu_number_macro(best.gpu),
                        code_of(best));
  }
  return code.empty() ? otherwise : fmt::format("{}#else\n{}#endif\n", code, otherwise);
}

std::string no_best_message(const Table& table) {
  if (table.best.empty()) return table.space.title() + " needs retuning";
  return fmt::format("{} needs -DTUNED_GPU=NAME, where NAME is one of: {}", table.space.title(),
                     fmt::join(tuned_gpus(table), ", "));
}

std::string gpus_namespace(const std::vector<NamedGpu>& gpus) {
  return with_hash_of("gpus", runtime_namespace() + gpu_definitions(gpus));
}

std::string gpus_header(const std::vector<NamedGpu>& gpus) {
  return fmt::format("{}// The GPUs that have a record in this output folder.\n#include \"types.hpp\"\n\n{}",
                     generated_notice, gpu_section(gpus));
}

std::string space_header(const TunedFile& file, const Namespaces& namespaces) {
  const std::string code = fmt::format(R"(#include "detail/gpus.hpp"

{}
#include "detail/checked_arithmetic.hpp"
#include "detail/cost_rules.hpp"
#include "detail/launch_rules.hpp"
#include "detail/selection.hpp"

{})",
                                       values_section(file, namespaces), select_section(file, namespaces));
  return fmt::format("{}// The tuned parameters of {}: this space's part of tuned_params.h.\n\n{}",
                     generated_notice, file.name, shielded_from(possible_macros(file), code));
}

std::string params_header(const Catalog& catalog, const std::vector<Namespaces>& namespaces) {
  const auto titled = [](const std::string& title, const std::string& code) {
    return fmt::format("\n// ---- {}\n\n{}", title, code);
  };
  std::string values = runtime_file("types.hpp") + titled("The GPUs", gpu_section(catalog.gpus));
  std::string code = titled(
      "Supporting code", runtime_file("checked_arithmetic.hpp") + "\n" + runtime_file("cost_rules.hpp") +
                             "\n" + runtime_file("launch_rules.hpp") + "\n" + runtime_file("selection.hpp"));
  std::set<std::string> macros;
  for (size_t i = 0; i < catalog.files.size(); ++i) {
    const TunedFile& file = catalog.files[i];
    values += titled(file.name, values_section(file, namespaces[i]));
    code += titled("The constraints of " + file.name, select_section(file, namespaces[i]));
    macros.merge(possible_macros(file));
  }
  return fmt::format("{}{}\n{}", generated_notice, header_guide, shielded_from(macros, values + code));
}

}  // namespace autotune::codegen
