#include "compile/dump.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "base/source_text.hpp"
#include "compile/protocol.hpp"

namespace autotune {
namespace {

/// With the user's file in place of its #include, and the instantiations that NVRTC is given apart.
std::string standalone_source(const Program& program, const fs::path& source) {
  std::string options = fmt::format("{} -I{}", fmt::join(program.unit.options, " "),
                                    fs::path(program.unit.name).parent_path().string());
  std::ranges::replace_if(options, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  const std::string body = read_file(source);
  const std::string unit = program.unit.prelude + program.unit.text;
  std::string text = fmt::format("// Compiled by NVRTC with: {} .\n{}{}\n", options,
                                 unit.substr(0, unit.rfind("#include")), without_byte_order_mark(body));
  for (size_t i = 0; i < program.kernels.size(); ++i)
    text += fmt::format("auto* autotune_instance_{} = {};\n", i, program.kernels[i]);
  return text;
}

std::optional<Built> build_with_ptx(EventLoop& loop, const Program& program) {
  constexpr double processor_seconds = 600;
  std::optional<CompilerMessage> answer;
  Child compiler(loop, "autotune-compiler", {},
                 {[&](const std::string& bytes) {
                    CompilerMessage message = decode_compiler_message(bytes);
                    if (!std::holds_alternative<Toolkit>(message)) answer = std::move(message);
                  },
                  [&](const Ending& /*ending*/) { answer = answer.value_or(Rejected{}); }});
  compiler.send(encode(Build{.program = program, .processor_seconds = processor_seconds, .wants_ptx = true}));
  while (!answer) loop.wait();
  if (const auto* failure = std::get_if<CompilerFailure>(&*answer))
    throw Error(failure->exit_status, failure->message);
  const auto* built = std::get_if<Built>(&*answer);
  return built != nullptr ? std::optional(*built) : std::nullopt;
}

}  // namespace

std::vector<fs::path> dump_program(EventLoop& loop, const Program& program, const fs::path& source,
                                   const fs::path& stem) {
  const auto named = [&](const char* ending) { return fs::path(stem) += ending; };
  write_file(named(".cu"), standalone_source(program, source));
  // Those of an earlier variant must not pass for this one's.
  fs::remove(named(".ptx"));
  fs::remove(named(".cubin"));
  const std::optional<Built> built = build_with_ptx(loop, program);
  if (!built) return {named(".cu")};
  write_file(named(".ptx"), built->ptx);
  write_file(named(".cubin"), built->cubin);
  return {named(".cu"), named(".ptx"), named(".cubin")};
}

}  // namespace autotune
