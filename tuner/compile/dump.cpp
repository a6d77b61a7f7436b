#include "compile/dump.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/source_text.hpp"
#include "space/code.hpp"

namespace autotune {
namespace {

/// With the user's file in place of its #include, and the instantiations after it.
std::string standalone_source(const Program& program) {
  const Unit& unit = program.unit;
  std::string command = fmt::format("{} -arch={} -I{}", name_of(unit.compiler), unit.architecture,
                                    fs::path(unit.source).parent_path().string());
  for (const CompilerOption& option : unit.options) {
    if (unit.compiler == Compiler::nvcc ? option.is_for_nvcc() : option.is_for_nvrtc())
      command += " " + option.text();
  }
  if (unit.register_cap > 0) command += fmt::format(" -maxrregcount={}", unit.register_cap);
  std::ranges::replace_if(command, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  const std::string body = read_file(unit.source);
  const std::string text = unit.prelude + unit.text;
  return fmt::format("// Compiled with: {} .\n{}{}\n{}", command, text.substr(0, text.rfind("#include \"")),
                     without_byte_order_mark(body), address_table("tuned_addresses", program.kernels));
}

}  // namespace

std::vector<fs::path> dump_program(CompilePool& pool, const Program& program, const fs::path& stem) {
  const auto named = [&](const char* ending) { return fs::path(stem) += ending; };
  write_file(named(".cu"), standalone_source(program));
  // Remove an earlier variant's files, which could be mistaken for this one's.
  fs::remove(named(".ptx"));
  fs::remove(named(".cubin"));
  const CompilePool::Result compiled = pool.compile({program}, CompilePool::Priority::with_ptx).front();
  if (!compiled->is_ok()) return {named(".cu")};
  write_file(named(".ptx"), compiled->binary->ptx);
  write_file(named(".cubin"), compiled->binary->cubin);
  return {named(".cu"), named(".ptx"), named(".cubin")};
}

}  // namespace autotune
