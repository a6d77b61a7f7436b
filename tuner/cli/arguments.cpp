#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <charconv>
#include <sstream>

#include "base/cores.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"

namespace autotune {

const std::vector<Option>& all_options() {
  static const std::vector<Option> options{
      {"out", "DIR", "the folder of the header, the records and the trials (out)"},
      {"device", "N", "the GPU, counted as CUDA does (0); for tuning, also `all`"},
      {"jobs", "N", "compiler processes (one for each core)"},
      {"strategy", "NAME", "auto, exhaustive, random or model"},
      {"time-limit", "TIME", "stop searching after 90s, 5m or 2h; the finals follow"},
      {"max-variants", "N", "try at most this many new variants"},
      {"seed", "N", "for the search and the order of the finals (0)"},
      {"fresh", nullptr, "reuse no trial and no compiled code; the record is still used"},
      {"shard", "I/N", "search only part I of N, counted from 1"},
      {"no-record", nullptr, "store the trials, but write no record and no header"},
      {"fail-on-regression", "PERCENT", "exit 1 if a best time is this much above its baseline, such as 5%"},
      {"accept-regression", nullptr, "make slower times the new baseline"},
      {"gpus", "LIST", "the cluster's GPU types, such as h100,a100"},
      {"shards", "N", "jobs for each GPU type (1)"},
      {"sbatch", "OPTION", "passed on to sbatch, as in --sbatch=--partition=gpu; may be repeated"},
      {"dry-run", nullptr, "print the job scripts, and submit nothing"},
      {"compile-commands", "FILE",
       "take the sources' folders, macros and options from this compile_commands.json"},
      {"cmake-target", "NAME", "use only the compile commands of this CMake target"},
      {"dump", "DIR", "save the variant's source, PTX and cubin"},
      {"compile", "WHAT", "default, all or none (default)"},
      {"arch", "sm_NN", "the architecture to compile for (sm_90)"},
      {"set", "NAME=VALUE", "a parameter or a size; may be repeated"},
      {"instance", "NAME", "which of the space's instances"},
      {"format", "FORMAT", "csv or t4 (csv)"},
      {"kernel", "NAME", "which of the file's kernels"},
      {"batch", "N", "how many variants are asked for at a time (1)"},
      {"prior", "RECORDING", "another recording of the space, to start from"},
      {"json", nullptr, "print one JSON object for each space"},
      {"verbose", nullptr, "also show where the time went"},
      {"quiet", nullptr, "show no progress"},
      {"help", nullptr, "show this help"},
      {"version", nullptr, "show the version"},
  };
  return options;
}

namespace {

namespace po = boost::program_options;

bool takes(const Command& command, const std::string& option) {
  return option == "help" || option == "version" || option == "quiet" ||
         std::ranges::count(command.options, option) > 0;
}

po::options_description describe_options(const Command* command) {
  po::options_description description("Options", 100);
  for (const Option& option : all_options()) {
    if (command != nullptr && !takes(*command, option.name)) continue;
    if (option.value != nullptr) {
      description.add_options()(option.name, po::value<std::string>()->value_name(option.value), option.help);
    } else {
      description.add_options()(std::string_view(option.name) == "help" ? "help,h" : option.name,
                                option.help);
    }
  }
  return description;
}

po::parsed_options split_words(const std::vector<std::string>& words,
                               const po::options_description& description) try {
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  return po::command_line_parser(words).options(description).style(style).run();
} catch (const po::unknown_option& error) {
  std::vector<std::string> names;
  for (const Option& option : all_options()) names.push_back(fmt::format("--{}", option.name));
  const std::string word = error.get_option_name();
  throw InputError(
      fmt::format("unknown option {}; {}", word, suggest(word.substr(0, word.find('=')), names)));
} catch (const po::error& error) {
  throw InputError(fmt::format("{}; see autotune --help", error.what()));
}

void choose_command(Arguments& arguments) {
  arguments.command = "tune";
  if (arguments.operands.empty()) return;
  const std::string first = arguments.operands.front();
  if (find_command(first) != nullptr) {
    arguments.command = first;
    arguments.operands.erase(arguments.operands.begin());
  } else if (first.find_first_of("./") == std::string::npos && !fs::exists(first)) {
    std::vector<std::string> names;
    for (const Command& command : commands()) names.push_back(command.name);
    throw InputError(fmt::format("'{}' is neither a command nor a file; {}", first, suggest(first, names)));
  }
}

std::string usage_of(const Command& command) {
  return fmt::format("autotune {}{}", command.name == "tune" ? "" : command.name + " ", command.operands);
}

void check_usage(const Arguments& arguments) {
  const Command& command = *find_command(arguments.command);
  for (const auto& [option, values] : arguments.options) {
    if (!takes(command, option))
      throw InputError(
          fmt::format("--{} has no meaning for `{}`; see its --help", option, usage_of(command)));
    if (values.size() > 1 && option != "set" && option != "sbatch")
      throw InputError(fmt::format("--{} is given twice; give it once", option));
    // The parser would take the next option for a missing value.
    if (option != "sbatch" && std::ranges::any_of(values, [](const std::string& value) {
          return value.empty() || value.starts_with("--");
        })) {
      throw InputError(fmt::format("--{} needs a value", option));
    }
  }
  const size_t least = command.operands.empty() ? 0 : 1;
  const size_t most = command.operands.ends_with("...") ? SIZE_MAX : least;
  if (arguments.operands.size() < least || arguments.operands.size() > most) {
    throw InputError(fmt::format("usage: {} [OPTION...]; see autotune --help", usage_of(command)));
  }
}

}  // namespace

Arguments parse_arguments(const std::vector<std::string>& words) {
  const po::options_description description = describe_options(nullptr);
  Arguments arguments;
  for (const po::option& option : split_words(words, description).options) {
    std::vector<std::string>& values =
        option.string_key.empty() ? arguments.operands : arguments.options[option.string_key];
    values.insert(values.end(), option.value.begin(), option.value.end());
  }
  choose_command(arguments);
  if (!arguments.has("help") && !arguments.has("version")) check_usage(arguments);
  return arguments;
}

std::string help_text(const std::string& command) {
  std::ostringstream text;
  text << "Usage:\n";
  for (const Command& other : commands()) {
    if (command == "tune" || command == other.name)
      text << fmt::format("  {:<28}{}\n", usage_of(other), other.summary);
  }
  text << '\n' << describe_options(find_command(command));
  if (command == "tune") text << "\n`autotune COMMAND --help` shows another command's options.\n";
  return text.str();
}

std::optional<std::string> Arguments::text(const std::string& option) const {
  return has(option) ? std::optional(options.at(option).front()) : std::nullopt;
}

std::optional<int64_t> Arguments::integer(const std::string& option, int64_t least, int64_t most) const {
  const std::optional<std::string> digits = text(option);
  if (!digits) return std::nullopt;
  int64_t value = 0;
  const auto [end, error] = std::from_chars(digits->data(), digits->data() + digits->size(), value);
  if (error == std::errc() && *end == '\0' && value >= least && value <= most) return value;
  throw InputError(fmt::format("--{} takes a whole number from {}{}, not '{}'", option, least,
                               most == INT64_MAX ? " up" : fmt::format(" to {}", most), *digits));
}

std::optional<double> Arguments::seconds(const std::string& option) const {
  if (!has(option)) return std::nullopt;
  if (const double value = parse_seconds(*text(option)); value > 0) return value;
  throw InputError(fmt::format("--{} takes a time such as 90s, 5m or 2h, not '{}'", option, *text(option)));
}

std::string Arguments::choice(const std::string& option, const std::vector<std::string>& choices) const {
  std::string value = text(option).value_or(choices.front());
  if (std::ranges::count(choices, value) > 0) return value;
  throw InputError(fmt::format("--{} cannot be '{}'; {}", option, value, suggest(value, choices)));
}

std::optional<double> Arguments::percentage(const std::string& option) const {
  if (!has(option)) return std::nullopt;
  const std::string value = *text(option);
  double number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error == std::errc() && std::string_view(end) == "%" && number >= 0) return number / 100;
  throw InputError(fmt::format("--{} takes a percentage such as 5%, not '{}'", option, value));
}

int Arguments::jobs() const { return static_cast<int>(integer("jobs", 1, 1024).value_or(available_cores())); }

}  // namespace autotune
