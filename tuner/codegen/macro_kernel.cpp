#include "codegen/macro_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "codegen/cpp_text.hpp"
#include "codegen/options.hpp"
#include "codegen/params_header.hpp"
#include "codegen/spelling.hpp"
#include "expr/names.hpp"
#include "space/code.hpp"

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

std::string macro_lines(const Space& space, const Config& config, const Device& device) {
  return std::string(register_cap(space, config, device) > 0 ? no_launch_bounds : "") +
         define_lines(space, config, device);
}

/// The end of a program's source. It checks the kernels' parameters, and lists the kernels and symbols in an
/// array called `name`.
std::string program_ending(const Space& space, const Config& config, const std::string& name) {
  std::string checks;
  for (size_t step = 0; step < space.steps.size(); ++step)
    checks += fmt::format("using tuned_step_{} = decltype({});\n", step,
                          checked_kernel_address(space, step, config));
  std::vector<std::string> addresses;
  addresses.reserve(space.steps.size());
  for (const Step& step : space.steps)
    addresses.push_back(kernel_address(space, step, config, global_name(space, step.kernel, config)));
  for (const Argument* symbol : symbols_of(space))
    addresses.push_back("&" + global_name(space, *symbol->symbol, config));
  return checks + address_table(name, addresses);
}

std::string program_source(const Table& table, const MacroProgram& program,
                           const std::vector<std::string>& system_includes) {
  const Space& space = table.space;
  const TableRow& row = table.rows[program.rows.front()];
  std::string system;
  for (const std::string& name : system_includes)
    system += can_be_included(name) ? include_if_found(name, Compiler::nvcc) : "";
  std::string inputs;
  for (const Argument* symbol : symbols_of(space))
    inputs += symbol->is_input() ? " " + plain_name_of_symbol(space, *symbol) : "";
  return fmt::format(
      R"({notice}// One of the programs that tuned::{title}::launch chooses from. rules.mk and autotune_attach build it.
{inputs}#ifndef {kernels_only}
#error "Do not compile this file into your program. Run `make -f out/tuned/rules.mk {name}.tuned.cpp`, and compile that."
#endif
#ifdef __CUDACC_RDC__
using tuned_code_is_relocatable = void;
#endif

{system}#include "detail/kernel_address.cuh"

{defines}
{include}{guards}
{ending})",
      fmt::arg("notice", generated_notice), fmt::arg("title", space.title()), fmt::arg("name", space.name),
      fmt::arg("inputs", inputs.empty() ? "" : fmt::format("// Input symbols:{}\n", inputs)),
      fmt::arg("kernels_only", kernels_only_macro), fmt::arg("system", system),
      fmt::arg("defines", macro_lines(space, row.config, row.gpu.device)),
      fmt::arg("include", source_include(space)),
      fmt::arg("guards", override_guards(space, row.config, row.gpu.device)),
      fmt::arg("ending", program_ending(space, row.config, program.symbol)));
}

/// Whatever architectures the build names, a program also has the machine code that was measured for its
/// rows. The default's program serves every GPU, and keeps PTX for newer ones.
std::string program_options(const Table& table, const MacroProgram& program) {
  const bool is_default = program.rows.back() + 1 == table.rows.size();
  std::set<std::string> options;
  for (size_t i = 0; i < table.rows.size(); ++i) {
    if (!is_default && std::ranges::count(program.rows, i) == 0) continue;
    const std::string number = table.rows[i].architecture.substr(std::string_view("sm_").size());
    options.insert(fmt::format("-gencode=arch=compute_{0},code=sm_{0}\n", number));
    if (is_default) options.insert(fmt::format("-gencode=arch=compute_{0},code=compute_{0}\n", number));
  }
  const TableRow& row = table.rows[program.rows.front()];
  const int cap = register_cap(table.space, row.config, row.gpu.device);
  return fmt::format("{}{}{}", options_file(table.space), fmt::join(options, ""),
                     cap > 0 ? fmt::format("-maxrregcount={}\n", cap) : "");
}

std::string defines_header(const Table& table, const Namespaces& namespaces) {
  const Space& space = table.space;
  const auto lines = [&](const BestConfig& best) {
    const int cap = register_cap(space, best.config, best.gpu.device);
    return macro_lines(space, best.config, best.gpu.device) +
           (cap > 0
                ? fmt::format("#pragma message(\"{} was tuned with -maxrregcount={}\")\n", space.title(), cap)
                : "");
  };
  return fmt::format(
      R"({}// tuned::{}::best under the kernel's own macro names. Include it before the kernel.
#pragma once

#include "{}.h"

#ifndef {}
{}#endif
)",
      generated_notice, space.title(), space.name, kernels_only_macro,
      for_chosen_gpu(table, namespaces, lines,
                     fmt::format("#error {}\n", string_literal(no_best_message(table)))));
}

}  // namespace

std::vector<MacroProgram> macro_programs(const Table& table) {
  const Space& space = table.space;
  std::vector<MacroProgram> programs;
  for (size_t i = 0; i < table.rows.size() && space.has_macros(); ++i) {
    const TableRow& row = table.rows[i];
    const std::string hash =
        hash_of_all({space.title(), table.sources_hash, macro_lines(space, row.config, row.gpu.device),
                     std::to_string(register_cap(space, row.config, row.gpu.device)),
                     program_ending(space, row.config, ""), options_file(space)});
    const std::string symbol = fmt::format("tuned_{}_{}", identifier_for(space.title()), hash.substr(0, 12));
    auto program = std::ranges::find(programs, symbol, &MacroProgram::symbol);
    if (program == programs.end())
      program =
          programs.insert(program, {fmt::format("{}.{}", file_stem(space), programs.size() + 1), symbol});
    program->rows.push_back(i);
  }
  return programs;
}

std::map<std::string, std::string> macro_kernel_files(const Table& table, const Namespaces& namespaces,
                                                      const std::vector<std::string>& system_includes) {
  std::map<std::string, std::string> files{
      {file_stem(table.space) + ".defines.h", defines_header(table, namespaces)}};
  for (const MacroProgram& program : macro_programs(table)) {
    files[program.stem + ".cu"] = program_source(table, program, system_includes);
    files[program.stem + ".options"] = program_options(table, program);
  }
  return files;
}

std::string plain_name_of_symbol(const Space& space, const Argument& symbol) {
  std::string name = space.text_of(symbol.symbol.value());
  name.erase(std::min(name.find('<'), name.size()));
  name.erase(0, name.rfind(':') + 1);
  std::erase_if(name, [](char c) { return !is_name_character(c); });
  return name;
}

}  // namespace autotune::codegen
