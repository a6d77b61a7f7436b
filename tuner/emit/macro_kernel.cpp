#include "emit/macro_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <set>

#include "base/hash.hpp"
#include "embedded/runtime_macro_prelude.hpp"
#include "emit/cpp_text.hpp"
#include "emit/options.hpp"
#include "emit/params_header.hpp"
#include "emit/spelling.hpp"
#include "space/built_ins.hpp"
#include "space/code.hpp"
#include "space/names.hpp"

namespace autotune::codegen {
namespace {

std::string source_include(const Space& space) {
  // In angle brackets, the name cannot mean the launcher beside this file.
  std::string by_name = fmt::format("#include <{}>\n", space.source.filename().string());
  const fs::path relative = (".." / space.source).lexically_normal();
  if (space.source.is_absolute() || !can_be_included(relative)) return by_name;
  return fmt::format("#if __has_include(\"{0}\")\n#include \"{0}\"\n#else\n{1}#endif\n", relative.string(),
                     by_name);
}

/// `extern "C"` escapes the namespace, so each kernel that is not a template gets a name of its own.
std::string renaming_lines(const Space& space, const TableRow& row) {
  std::set<std::string> lines;
  for (const Step& step : space.steps) {
    const std::string kernel = instantiate(space, step.kernel, row.config);
    const size_t colon = kernel.rfind(':');
    const std::string last_name = boost::trim_copy(kernel.substr(colon == std::string::npos ? 0 : colon + 1));
    if (is_identifier(last_name))
      lines.insert(fmt::format("#define {0} {0}_{1}\n", last_name, program_function(space, row)));
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

/// A system header must not be read inside a namespace. Read before it, it is skipped when the source asks
/// for it.
std::string system_include_lines(const std::set<std::string>& names) {
  std::string lines;
  for (const std::string& name : names) {
    if (can_be_included(name)) lines += include_if_found(name);
  }
  return lines;
}

std::string macro_lines(const Space& space, const Config& config, const Device& device) {
  return register_cap_lines(space, config, device) + define_lines(space, config, device);
}

std::string program_source(const Space& space, const TableRow& row,
                           const std::set<std::string>& system_includes) {
  return fmt::format(
      R"({notice}// One of the programs that tuned::{title}::launch chooses from. Build it into your program.
{guard}{system}#include "detail/macro_prelude.cuh"

{defines}{renaming}
// The source is read as it was when it was tuned, without its host code.
#define __CUDACC_RTC__
#define std tuned_std
namespace {{
{include}}}  // namespace
#undef std
#undef __CUDACC_RTC__

const void* {function}(int tuned_index) {{
  return {addresses};
}}
)",
      fmt::arg("notice", generated_notice), fmt::arg("title", space.title()),
      fmt::arg("guard", options_guard(space)), fmt::arg("system", system_include_lines(system_includes)),
      fmt::arg("defines", macro_lines(space, row.config, row.gpu.device)),
      fmt::arg("renaming", renaming_lines(space, row)), fmt::arg("include", source_include(space)),
      fmt::arg("function", program_function(space, row)),
      fmt::arg("addresses", addresses_code(space, row.config)));
}

std::string defines_header(const Table& table) {
  const auto lines = [&](const BestConfig& best) {
    return macro_lines(table.space, best.config, best.gpu.device);
  };
  return fmt::format(
      R"({}// tuned::{}::best under the kernel's own macro names. Include it before the kernel.
#pragma once

#include "../tuned_params.h"

{})",
      generated_notice, table.space.title(),
      for_chosen_gpu(table, lines, fmt::format("#error {}\n", string_literal(no_best_message(table)))));
}

}  // namespace

bool can_be_included(const fs::path& path) {
  return std::ranges::none_of(path.string(),
                              [](unsigned char c) { return c < ' ' || c == '"' || c == '>' || c == '\\'; });
}

std::string macro_prelude() {
  return fmt::format(R"({}
// A source's overload for float4, say, would otherwise hide the built-in function.
namespace {{
{}#ifdef __CUDA_ARCH__
{}#endif
}}  // namespace
)",
                     embedded::runtime_macro_prelude,
                     using_lines(real_functions()) + using_lines(functions_of_a_real()) +
                         using_lines(float_twins()) + using_lines(cuda_functions()),
                     using_lines(device_intrinsics()));
}

std::string program_function(const Space& space, const TableRow& row) {
  const std::string hash = hash_of_all(
      {space.title(), macro_lines(space, row.config, row.gpu.device), addresses_code(space, row.config)});
  return fmt::format("tuned_{}_{}", identifier_for(space.title()), hash.substr(0, 12));
}

std::map<std::string, std::string> macro_kernel_files(const Table& table,
                                                      const std::set<std::string>& system_includes) {
  const Space& space = table.space;
  std::map<std::string, std::string> files{{file_stem(space) + ".defines.h", defines_header(table)}};
  std::set<std::string> programs;
  for (const TableRow& row : table.rows) {
    if (!programs.insert(program_function(space, row)).second) continue;
    files[fmt::format("{}.{}.cu", file_stem(space), programs.size())] =
        program_source(space, row, system_includes);
  }
  return files;
}

}  // namespace autotune::codegen
