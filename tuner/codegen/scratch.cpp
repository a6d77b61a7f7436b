#include "codegen/scratch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/cpp_text.hpp"
#include "codegen/expression_code.hpp"
#include "codegen/formulas.hpp"

namespace autotune::codegen {
namespace {

bool is_callers_scratch(const Argument& argument) { return argument.is_scratch() && !argument.symbol; }

/// A braced list of pointers, in the order of LauncherOf::scratch.
std::string pointer_list(const Space& space, const LaunchSignature& signature, ScratchPointers given) {
  std::vector<std::string> pointers;
  for (const LaunchArgument& passed : signature.arguments) {
    const Argument& argument = *passed.argument;
    if (!is_sized_by_row(space, argument)) continue;
    if (given == ScratchPointers::own_parameters) {
      pointers.push_back(is_callers_scratch(argument) ? passed.name + ".address" : "nullptr");
    } else {
      pointers.push_back(argument.is_pointer() ? signature.pointer_to(argument) : "nullptr");
    }
  }
  return fmt::format("{{{}}}", fmt::join(pointers, ", "));
}

std::string bytes_function(const Space& space, const LaunchSignature& signature) {
  const std::vector<std::string> sizes = LocalNames(space).add_all(space.size_names);
  std::string members;
  std::vector<std::string> values;
  for (const LaunchArgument& passed : signature.arguments) {
    if (!is_sized_by_row(space, *passed.argument)) continue;
    members += fmt::format("  std::size_t {};\n", passed.name);
    values.push_back(
        fmt::format("detail::scratch_bytes<Parameters>({}, {})", values.size(), sizes_literal(sizes)));
  }
  if (values.empty()) return "";
  return fmt::format(R"(
struct ScratchBytes {{
{}}};

/// The size of each scratch buffer: enough for any row, and for `best`, on the current GPU.
inline ScratchBytes scratch_bytes({}) {{
  return {{{}}};
}}
)",
                     members, fmt::join(size_declarations(sizes), ", "), fmt::join(values, ",\n          "));
}

std::string init_function(const Space& space, LaunchSignature signature) {
  if (!has_scratch(space)) return "";
  const std::string stream = signature.names.add("stream");
  return fmt::format(R"(
/// Gives new scratch buffers their `fill`, as far as `scratch_bytes` reaches. Call it before the first `launch`.
template <class Space = Parameters>
static cudaError_t init_scratch({0}, cudaStream_t {1} = nullptr) {{
  return detail::fill_scratch<Space>(detail::any_row, {2}, {3}, {1});
}}
)",
                     fmt::join(scratch_declarations(signature), ", "), stream,
                     pointer_list(space, signature, ScratchPointers::own_parameters),
                     sizes_literal(signature.sizes));
}

}  // namespace

bool has_scratch(const Space& space) { return std::ranges::any_of(space.arguments, is_callers_scratch); }

std::vector<std::string> scratch_declarations(const LaunchSignature& signature) {
  std::vector<std::string> declarations;
  for (const LaunchArgument& passed : signature.arguments) {
    if (is_callers_scratch(*passed.argument))
      declarations.push_back(
          fmt::format("Buffer<{}> {}", traits_of(passed.argument->type).cpp_name, passed.name));
  }
  std::ranges::copy(size_declarations(signature.sizes), std::back_inserter(declarations));
  return declarations;
}

std::string scratch_functions(const Space& space, const LaunchSignature& signature) {
  return bytes_function(space, signature) + init_function(space, signature);
}

std::string scratch_fill_members(const Space& space) {
  if (!has_scratch(space)) return "";
  std::string formulas;
  std::string body;
  for (size_t count = 0; const Argument& argument : space.arguments) {
    if (!is_sized_by_row(space, argument)) continue;
    const size_t index = count++;
    if (!argument.has_computed_fill()) continue;
    const ElementTraits& type = traits_of(argument.type);
    const Expression& fill = argument.fill.value;
    const std::string value = type.is_floating()
                                  ? real_code(space, fill)
                                  : fmt::format("Checked{{{}}}.value", checked_code(space, fill));
    std::string call = fmt::format("with(static_cast<{}>({}))", type.cpp_name, value);
    if (argument.fill.kind == Fill::Kind::generated) {
      formulas += fmt::format(R"(
  struct Fill{} {{
    __host__ __device__ static auto at(Checked i, [[maybe_unused]] const Size& size,
                                       [[maybe_unused]] const DeviceInfo& device) {{
{}      return {};
    }}
  }};
)",
                              index, variable_declarations(space, value, "      "), value);
      call = fmt::format("template by_index<{}, Fill{}>(size, device)", type.cpp_name, index);
    }
    body += fmt::format("    // {}: {}\n    if (const cudaError_t status = buffer({}).{}) return status;\n",
                        comment_text(argument.name), comment_text(fill.text()), index, call);
  }
  return fmt::format(R"({}
  template <class Buffers>
  static cudaError_t fill_scratch([[maybe_unused]] const Buffers& buffer, [[maybe_unused]] const Size& size,
                                  [[maybe_unused]] const DeviceInfo& device) {{
{}    return cudaSuccess;
  }}
)",
                     formulas, variable_declarations(space, body) + body);
}

std::string scratch_fill_statement(const Space& space, const LaunchSignature& signature,
                                   const std::string& plan, const std::string& stream,
                                   ScratchPointers given) {
  if (!has_scratch(space)) return "";
  return fmt::format(
      R"(  // One launch can leave scratch in a state that breaks the next.
  if ({0}.status != cudaSuccess) return {0}.status;
  if (const cudaError_t tuned_status = detail::fill_scratch<Space>({0}.row, {1}, {2}, {3})) return tuned_status;
)",
      plan, pointer_list(space, signature, given), sizes_literal(signature.sizes), stream);
}

}  // namespace autotune::codegen
