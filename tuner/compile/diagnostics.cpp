#include "compile/diagnostics.hpp"

#include <algorithm>
#include <regex>

#include "base/text.hpp"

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

}  // namespace

CompiledKernel describe_kernel(const std::string& symbol, std::string_view ptx, std::string_view log) {
  // Such as ".param .u64 .ptr .align 1 k_param_0" or ".param .align 8 .b8 k_param_1[16]".
  static const std::regex parameter(R"(\.param (?:\.align \d+ )?\.([bfsu])(\d+)[^\[,]*(?:\[(\d+)\])?)");
  static const std::regex registers(R"(Used (\d+) registers)");
  static const std::regex spills(R"((\d+) bytes spill stores)");
  static const std::regex shared(R"((\d+) bytes smem)");

  CompiledKernel kernel{.symbol = symbol};
  const std::string signature = text_between(ptx, ".entry " + symbol + "(", ")");
  for (std::sregex_iterator match(signature.begin(), signature.end(), parameter), end; match != end;
       ++match) {
    const int elements = (*match)[3].matched ? std::stoi((*match)[3]) : 1;
    kernel.parameters.push_back({std::stoi((*match)[2]) / 8 * elements, (*match)[1].str().front()});
  }
  const std::string report =
      text_between(log, "Compiling entry function '" + symbol + "'", "Compiling entry");
  kernel.registers = number_in(report, registers);
  kernel.spill_bytes = number_in(report, spills);
  kernel.shared_bytes = number_in(report, shared);
  return kernel;
}

Compiled rejection(const std::string& log) {
  const std::vector<std::string_view> lines = lines_of(log);
  const auto first = std::ranges::find_if(lines, [](std::string_view line) {
    return std::ranges::any_of(std::array{"error:", "error #", "error   :", "fatal   :"},
                               [&](const char* mark) { return line.find(mark) != std::string::npos; });
  });
  return {.status = Status::compile_error,
          .cause = first != lines.end() ? std::string(*first) : "the compiler gave no reason",
          .log = log};
}

}  // namespace autotune
