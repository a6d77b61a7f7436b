#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace autotune {

/// The text as one word for a POSIX shell.
std::string shell_quote(std::string_view text);
std::string shell_line(const std::vector<std::string>& words);
/// The inverse: a command line's words, without their quotes and escapes. Nothing in them is expanded.
std::vector<std::string> shell_words(std::string_view line);

/// Whether `word` is probably a misspelling of `choice`.
bool is_slip_for(std::string_view word, std::string_view choice);

/// "did you mean 'x'?" for the choice nearest to `word`, or else a list of the choices.
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

/// The lines of a text, without their ends. They point into `text`.
std::vector<std::string_view> lines_of(std::string_view text);

/// "1 variant", "2 variants".
std::string counted(size_t count, std::string_view noun);

/// Reads "90s", "1.5m", "2h", "500ms" or a bare number of seconds. Returns 0 for anything else.
double parse_seconds(std::string_view text);

}  // namespace autotune
