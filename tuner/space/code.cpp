#include "space/code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "expr/names.hpp"
#include "space/elements.hpp"

namespace autotune {
namespace {

/// The statements that compute `data[i]`.
std::string fill_statements(const Expression& value, ElementType type,
                            const std::function<std::string(Slot)>& code_of) {
  const ElementTraits& traits = traits_of(type);
  if (!traits.is_floating()) {
    const auto [lowest, highest] = integer_range(type);
    return fmt::format(R"(const Checked result = {};
    if (!result.ok || result.value < {} || result.value > {}) __trap();
    data[i] = static_cast<{}>(result.value);)",
                       value.to_cpp(code_of), integer_literal(lowest), highest, traits.cpp_name);
  }
  return fmt::format(R"(const double result = {};
    const auto element = static_cast<{}>(result);
    if (!isfinite(static_cast<{}>(element)){}) __trap();
    data[i] = element;)",
                     value.to_real_cpp(code_of), traits.cpp_name, traits.bytes == 8 ? "double" : "float",
                     value.names_infinity() ? " && !isinf(result)" : "");
}

std::function<std::string(Slot)> generator_names(const Space& space) {
  return [&](Slot slot) {
    return slot == space.index_slot() ? "Checked{i}" : fmt::format("Checked{{value{}}}", slot);
  };
}

/// A kernel that runs the statements for each index.
std::string generator_source(const Space& space, ElementType element, const std::string& statements) {
  const ElementTraits& type = traits_of(element);
  std::string parameters;
  for (Slot slot = 0; slot < space.index_slot(); ++slot)
    parameters += fmt::format(", long long value{}", slot);
  return fmt::format(R"({}{}
using namespace tuned::detail;
extern "C" __global__ void autotune_fill({}* data, long long count{}) {{
  const long long stride = static_cast<long long>(gridDim.x) * blockDim.x;
  for (long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += stride) {{
    {}
  }}
}}
)",
                     type.header.empty() ? "" : fmt::format("#include <{}>\n", type.header),
                     checked_arithmetic_source(), type.cpp_name, parameters, statements);
}

std::string macro_text(const Space& space, const Define& define, const Config& config, const Device& device) {
  if (define.text) return instantiate(space, *define.text, config);
  for (const Slot slot : define.value.slots()) {
    if (slot < space.size_slot(0) && define.value.is_just(slot)) return cpp_value(space, slot, config[slot]);
  }
  return integer_literal(define.value.evaluate(space.bind(config, {}, device)));
}

bool is_digits(std::string_view text) { return text.find_first_not_of("0123456789") == std::string::npos; }

}  // namespace

std::string cpp_value(const Space& space, size_t parameter, int64_t value) {
  const bool is_integer = space.parameters.at(parameter).kind == ValueKind::integer;
  return is_integer ? integer_literal(value) : to_text(space.value_of(parameter, value));
}

std::string instantiate(const Space& space, const KernelName& kernel, const Config& config) {
  return kernel.spelled([&](Slot slot) { return cpp_value(space, slot, config.at(slot)); });
}

std::string define_lines(const Space& space, const Config& config, const Device& device) {
  std::string removals;
  std::string constants;
  std::string lines;
  for (const Define& define : space.defines) {
    const std::string value = macro_text(space, define, config, device);
    removals += fmt::format("#undef {}\n", define.macro);  // the build may have given it a value too
    lines += fmt::format("#define {} {}\n", define.macro, value);
    if (is_digits(value)) constants += fmt::format("enum : long long {{ {} = {} }};\n", define.macro, value);
  }
  for (const std::string& line : space.preamble) lines += line + '\n';
  if (constants.empty()) return removals + lines;
  return fmt::format(
      "{0}// nvcc expands no macro in `#pragma unroll`, and finds these instead.\n"
      "namespace tuned_macros_of_{1} {{\n{2}}}\nusing namespace tuned_macros_of_{1};\n{3}",
      removals, space.instance.empty() ? space.name : space.name + "_" + space.instance, constants, lines);
}

std::string override_guards(const Space& space, const Config& config, const Device& device) {
  std::string guards;
  for (const Define& define : space.defines) {
    const std::string value = macro_text(space, define, config, device);
    if (space.is_from_t1 || !is_digits(value) || !space.is_tuned(define)) continue;
    guards += fmt::format(
        "#if defined({0}) && {0} != {1}\n#error \"The source overrides the tuned macro {0}. Put its #define "
        "between #ifndef {0} and #endif.\"\n#endif\n",
        define.macro, value);
  }
  return guards;
}

bool can_be_included(const fs::path& path) {
  return std::ranges::none_of(path.string(),
                              [](unsigned char c) { return c < ' ' || c == '"' || c == '>' || c == '\\'; });
}

std::string include_if_found(const std::string& name, Compiler compiler) {
  // Once __has_include has missed a name, GCC 12 skips every #include of that very name without an error.
  return fmt::format("#if __has_include(<{1}{0}>)\n#include <{0}>\n#endif\n", name,
                     compiler == Compiler::nvcc && !name.starts_with('/') ? "./" : "");
}

std::string kernel_address(const Space& space, const Step& step, const Config& config,
                           const std::string& name) {
  if (!step.overload) return name;
  return fmt::format("static_cast<void (*){}>({})", instantiate(space, *step.overload, config), name);
}

std::string address_table(const std::string& name, const std::vector<std::string>& addresses) {
  return fmt::format("extern \"C\" {{\nconst void* {}[] = {{\n    (const void*)({})}};\n}}\n", name,
                     fmt::join(addresses, "),\n    (const void*)("));
}

int register_cap(const Space& space, const Config& config, const Device& device) {
  if (!space.register_cap) return 0;
  const std::vector<int64_t> values = space.bind(config, {}, device);
  const int64_t cap = space.register_cap->evaluate(values);
  if (cap < 0 || cap > 255)
    throw space.register_cap->error(values, fmt::format("gives {} registers", cap),
                                    "keep it within 255, or 0 for no cap");
  return static_cast<int>(cap);
}

std::string target_architecture(const std::vector<CompilerOption>& options, const Device& device) {
  for (const CompilerOption& option : options) {
    const std::string specific = option.specific_architecture();
    if (!specific.empty() && std::stoi(specific) == device.architecture()) return "sm_" + specific;
  }
  return fmt::format("sm_{}", device.architecture());
}

std::string fill_source(const Space& space, const Argument& argument) {
  return generator_source(space, argument.type,
                          fill_statements(argument.fill.value, argument.type, generator_names(space)));
}

std::string mask_source(const Space& space, const Argument& argument) {
  return generator_source(space, ElementType::boolean,
                          fmt::format("const Checked result = {};\n"
                                      "    if (!result.ok) __trap();\n    data[i] = result.value != 0;",
                                      argument.checked.value().to_cpp(generator_names(space))));
}

}  // namespace autotune
