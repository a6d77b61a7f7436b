#include "compile/diagnostics.hpp"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <regex>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "embedded/table_symbols.hpp"

namespace autotune {
namespace {

/// What follows `opening`, up to `closing`.
std::string text_between(std::string_view text, const std::string& opening, std::string_view closing) {
  const size_t start = text.find(opening);
  if (start == std::string::npos) return {};
  text.remove_prefix(start + opening.size());
  return std::string(text.substr(0, text.find(closing)));
}

int number_in(const std::string& text, const std::regex& pattern) {
  std::smatch match;
  return std::regex_search(text, match, pattern) ? std::stoi(match[1]) : 0;
}

template <class Header>
Header header_at(std::string_view cubin, size_t offset) {
  Header header{};
  cubin.copy(reinterpret_cast<char*>(&header), sizeof header, offset);
  return header;
}

/// The sections whose names start with the prefix, by the rest of their names.
std::map<std::string, Elf64_Shdr> sections_named(std::string_view cubin, std::string_view prefix) {
  const auto file = header_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](size_t index) {
    return header_at<Elf64_Shdr>(cubin, file.e_shoff + index * file.e_shentsize);
  };
  const std::string_view names = cubin.substr(section(file.e_shstrndx).sh_offset);
  std::map<std::string, Elf64_Shdr> found;
  for (size_t index = 0; index < file.e_shnum; ++index) {
    const Elf64_Shdr header = section(index);
    std::string_view name = names.substr(header.sh_name);
    name = name.substr(0, name.find('\0'));
    if (name.starts_with(prefix)) found.emplace(name.substr(prefix.size()), header);
  }
  return found;
}

/// The machine code of each kernel, by its symbol.
std::map<std::string, std::string_view> code_sections(std::string_view cubin) {
  std::map<std::string, std::string_view> code;
  for (const auto& [symbol, header] : sections_named(cubin, ".text."))
    code.emplace(symbol, cubin.substr(header.sh_offset, header.sh_size));
  return code;
}

std::vector<KernelParameter> parameters_in(const std::string& signature) {
  // Such as ".param .u64 .ptr .align 1 k_param_0" or ".param .align 8 .b8 k_param_1[16]".
  static const std::regex parameter(R"(\.param (?:\.align \d+ )?\.([bfsu])(\d+))");
  std::vector<KernelParameter> parameters;
  for (const std::string_view line : lines_of(signature)) {
    std::match_results<std::string_view::const_iterator> match;
    if (!std::regex_search(line.begin(), line.end(), match, parameter)) continue;
    const std::string extent = text_between(line, "[", "]");
    parameters.push_back(
        {std::stoi(match[2]) / 8 * (extent.empty() ? 1 : std::stoi(extent)), match[1].str().front()});
  }
  return parameters;
}

/// Prefer the linker's numbers, since they include the functions that a kernel calls.
Resources resources_in(const std::string& assembler_report, const std::string& linker_report) {
  static const std::regex registers(R"([Uu]sed (\d+) registers)");
  static const std::regex spills(R"((\d+) bytes spill stores)");
  static const std::regex shared(R"((\d+) bytes smem)");
  const std::string reports = linker_report + assembler_report;
  return {number_in(reports, registers), number_in(reports, spills), number_in(reports, shared)};
}

}  // namespace

bool uses_device_variables(std::string_view ptx) {
  return std::ranges::any_of(lines_of(ptx), [&](std::string_view line) {
    // Such as ".global .align 4 .u32 counter = 1;" or ".visible .global .align 1 .b8 table[2];".
    if (!line.starts_with('.') || line.find(".global ") == std::string::npos) return false;
    line = line.substr(0, std::min(line.find_first_of("[;"), line.find(" =")));
    const std::string_view name = line.substr(line.rfind(' ') + 1);
    // The compiler makes these for string literals, function names and the tables of mathematical functions.
    const bool is_constant =
        name.starts_with("$str") || name.starts_with("__unnamed_") || name.starts_with("__cudart_");
    return !is_constant && ptx.find(name, name.end() - ptx.begin()) != std::string::npos;
  });
}

CompilerMessage describe_output(const Build& build, CompilerOutput output) {
  const std::map<std::string, std::string_view> code = code_sections(output.cubin);
  const bool uses_variables =
      !sections_named(output.cubin, ".nv.global").empty() && uses_device_variables(output.ptx);
  Built built;
  for (size_t i = 0; i < build.program.kernels.size(); ++i) {
    CompiledKernel& kernel = built.kernels.emplace_back(
        CompiledKernel{.symbol = output.symbols.at(i), .uses_variables = uses_variables});
    if (build.program.kernels[i].starts_with('&')) continue;
    const std::string entry = fmt::format(".entry {}(", kernel.symbol);
    if (output.ptx.find(entry) == std::string::npos || !code.contains(kernel.symbol)) {
      return Rejected{
          fmt::format("error: {} is not a __global__ function with a body", build.program.kernels[i]),
          output.files};
    }
    const std::string report = text_between(
        output.log, fmt::format("Compiling entry function '{}'", kernel.symbol), "Compiling entry");
    kernel.parameters = parameters_in(text_between(output.ptx, entry, ")"));
    kernel.resources = resources_in(
        report,
        text_between(output.log, fmt::format("Function properties for '{}'", kernel.symbol), "Function"));
    kernel.code_hash = hash_of(code.at(kernel.symbol));
    kernel.code_bytes = static_cast<int>(code.at(kernel.symbol).size());
    built.assembler_seconds +=
        std::strtod(text_between(report, "Compile time = ", " ms").c_str(), nullptr) / 1e3;
  }
  built.cubin = std::move(output.cubin);
  built.files = std::move(output.files);
  if (build.wants_ptx) built.ptx = std::move(output.ptx);
  return built;
}

std::string_view table_symbols_script() { return embedded::table_symbols; }

Compiled rejection(const std::string& log) {
  const std::vector<std::string_view> lines = lines_of(log);
  const auto first = std::ranges::find_if(lines, [](std::string_view line) {
    return std::ranges::any_of(std::array{"error:", "error #", "error   :", "fatal   :"},
                               [&](const char* mark) { return line.find(mark) != std::string::npos; });
  });
  const std::string cause(first != lines.end() ? *first : "the compiler gave no reason");
  // The compilers give their own name, in place of a source line, for an error on their command line.
  return {.status = Status::compile_error,
          .cause = cause,
          .log = log,
          .blames_options = cause.starts_with("nvrtc: error") || cause.starts_with("nvcc fatal")};
}

}  // namespace autotune
