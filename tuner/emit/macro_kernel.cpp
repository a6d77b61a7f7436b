#include "emit/macro_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "emit/cpp_text.hpp"
#include "emit/options.hpp"
#include "emit/params_header.hpp"
#include "emit/spelling.hpp"
#include "space/resolve.hpp"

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

std::string program_source(const Space& space, const TableRow& row) {
  const std::string function = program_function(space, row);
  std::string kernel = instantiate(space, space.steps.front().kernel, row.config);
  std::string renaming;
  const size_t colon = kernel.rfind(':');
  const std::string last_name = kernel.substr(colon == std::string::npos ? 0 : colon + 1);
  if (is_identifier(last_name)) {  // not a template, so it may be extern "C"
    const std::string suffix = "_" + function;
    renaming = fmt::format("#define {0} {0}{1}\n", last_name, suffix);
    kernel += suffix;
  }
  return fmt::format(
      R"({notice}// One of the programs that tuned::{title}::launch chooses from. Build it into your program.
{guard}#include "detail/macro_prelude.cuh"

{defines}{renaming}
namespace {{
{include}}}  // namespace

const void* {function}() {{ return {address}; }}
)",
      fmt::arg("notice", generated_notice), fmt::arg("title", space.title()),
      fmt::arg("guard", options_guard(space)),
      fmt::arg("defines", define_lines(space, row.config, row.gpu.device)), fmt::arg("renaming", renaming),
      fmt::arg("include", source_include(space)), fmt::arg("function", function),
      fmt::arg("address", kernel_address_code(space, kernel)));
}

std::string defines_header(const Table& table) {
  const auto lines = [&](const BestConfig& best) {
    return define_lines(table.space, best.config, best.gpu.device);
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

std::string program_function(const Space& space, const TableRow& row) {
  const std::string hash =
      hash_of_all({space.title(), define_lines(space, row.config, row.gpu.device),
                   kernel_address_code(space, instantiate(space, space.steps.front().kernel, row.config))});
  return fmt::format("tuned_{}_{}", identifier_for(space.title()), hash.substr(0, 12));
}

std::map<std::string, std::string> macro_kernel_files(const Table& table) {
  const Space& space = table.space;
  std::map<std::string, std::string> files{{file_stem(space) + ".defines.h", defines_header(table)}};
  std::set<std::string> programs;
  for (const TableRow& row : table.rows) {
    if (!programs.insert(program_function(space, row)).second) continue;
    files[fmt::format("{}.{}.cu", file_stem(space), programs.size())] = program_source(space, row);
  }
  return files;
}

}  // namespace autotune::codegen
