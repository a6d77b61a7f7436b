// The one reader of compiler options, for a space's `options` and for a build's command lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace autotune {

/// An option and its value, however that was attached: `-DX=1`, `--fmad=false`, `-Xptxas -O2`.
struct CompilerOption {
  enum class Kind : uint8_t {
    unknown,
    macro,
    code,           ///< changes the device code under both compilers
    nvcc_code,      ///< likewise, but NVRTC lacks it
    nvrtc_code,     ///< likewise, but nvcc lacks it
    nvrtc_control,  ///< controls only NVRTC itself, or enables what nvcc always has
    debugging,
    architecture,
    folder,
    system_folder,
    pre_include,
    options_file,
    host_compiler,
    host  ///< for nvcc's host compiler, its linker or its output files
  };

  std::string name;  ///< as it was spelled
  std::string value;
  Kind kind = Kind::unknown;

  bool is_folder() const { return kind == Kind::folder || kind == Kind::system_folder; }
  bool names_path() const { return is_folder() || kind == Kind::pre_include; }
  /// Whether it asks for a C++ older than C++17, which the launchers need and nvcc has by default.
  bool is_old_dialect() const;
  /// Whether that compiler is given the option. Neither gets an architecture this way; see
  /// Unit::architecture.
  bool is_for_nvcc() const;
  bool is_for_nvrtc() const;
  /// Whether `name` is one of this option's spellings.
  bool is(std::string_view short_name) const;
  /// The macro that it defines or undefines. Empty for any other option.
  std::string macro_name() const;
  /// "90a" if it asks for an architecture's or a family's own instructions, and else empty.
  std::string specific_architecture() const;
  /// As one word, which both compilers and parse_options() read.
  std::string text() const;
  /// As one word of nvcc's command line. nvcc splits a value at commas, unescapes it, and passes it to a
  /// shell in double quotes. Returns nothing if that shell would run a part of the value as a command.
  std::optional<std::string> nvcc_word() const;

  bool operator==(const CompilerOption&) const = default;
};

/// A word that is neither an option nor an option's value, such as a file name, is returned with
/// Kind::unknown.
std::vector<CompilerOption> parse_options(const std::vector<std::string>& words);

}  // namespace autotune
