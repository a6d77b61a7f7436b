#include "search/recording.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

namespace autotune {
namespace {

using RecordingJson = nlohmann::ordered_json;

constexpr std::string_view recording_remedy = "give a T4 file or a Kernel Tuner cache";

/// zlib passes a file that is not gzipped through as it is.
std::string read_unzipped(const fs::path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError({path.string()}, fmt::format("cannot be read: {}", std::strerror(errno)));
  std::string text;
  std::vector<char> chunk(1 << 18);
  for (int bytes = 0; (bytes = gzread(file.get(), chunk.data(), chunk.size())) > 0;)
    text.append(chunk.data(), bytes);
  int code = Z_OK;
  gzerror(file.get(), &code);
  if (code == Z_ERRNO)
    throw InputError({path.string()}, fmt::format("cannot be read: {}", std::strerror(errno)));
  if (code != Z_OK)
    throw InputError({path.string()}, "its compressed data is damaged or cut short; copy it again");
  return text;
}

/// A failure is recorded as a string, as nothing, or as an absurd time.
double recorded_time(const RecordingJson& time, double microseconds_per_unit) {
  constexpr double absurd = 1e20;
  const double value = time.is_number() ? time.get<double>() : 0;
  return value > 0 && value < absurd ? value * microseconds_per_unit : HUGE_VAL;
}

double microseconds_in(const std::string& unit) {
  if (unit.starts_with("micro") || unit == "us") return 1;
  if (unit.starts_with("nano") || unit == "ns") return 1e-3;
  return unit.starts_with("s") ? 1e6 : 1e3;
}

double t4_time(const RecordingJson& result, const std::string& unit) {
  double time_us = HUGE_VAL;
  if (result.value("invalidity", "correct") != "correct" || !result.contains("measurements")) return time_us;
  for (const RecordingJson& measurement : result["measurements"]) {
    if (measurement.value("name", "") != "time") continue;
    const std::string own_unit = measurement.value("unit", "");
    time_us = recorded_time(measurement.at("value"), microseconds_in(own_unit.empty() ? unit : own_unit));
  }
  return time_us;
}

/// One parameter's values, numbered as they first appear.
class RecordedColumn {
 public:
  explicit RecordedColumn(std::string name) : name_(std::move(name)) {}

  int64_t number_in(const RecordingJson& row) {
    const RecordingJson& value = row.at(name_);
    are_integers_ &= value.is_number_integer();
    are_booleans_ &= value.is_boolean();
    const auto [number, is_new] = numbers_.try_emplace(value, std::ssize(values_));
    if (is_new) values_.push_back(value);
    return number->second;
  }

  /// Returns what each number stands for in a Config. Values that are not all integers or all booleans become
  /// words.
  std::vector<int64_t> add_parameter_to(Recording& recording) const {
    Space& space = recording.space;
    Parameter parameter{.name = name_, .kind = ValueKind::word, .is_compiled = true};
    if (are_integers_) parameter.kind = ValueKind::integer;
    if (are_booleans_) parameter.kind = ValueKind::boolean;
    std::vector<int64_t> codes;
    for (const RecordingJson& value : values_) {
      if (parameter.kind == ValueKind::word) {
        codes.push_back(std::ssize(space.words));
        space.words.push_back(value.is_string() ? value.get<std::string>() : value.dump());
        recording.spellings.push_back(value.dump());
      } else {
        codes.push_back(value.is_boolean() ? int64_t{value.get<bool>()} : value.get<int64_t>());
      }
    }
    parameter.values = codes;
    std::ranges::sort(parameter.values);
    space.parameters.push_back(std::move(parameter));
    return codes;
  }

 private:
  std::string name_;
  std::map<RecordingJson, int64_t> numbers_;
  std::vector<RecordingJson> values_;
  bool are_integers_ = true;
  bool are_booleans_ = true;
};

/// Turns each row into numbers as soon as it is parsed, since as JSON it takes some kilobytes.
class RecordingReader {
 public:
  explicit RecordingReader(fs::path path) : path_(std::move(path)) {
    std::string text = read_unzipped(path_);
    // Kernel Tuner leaves its cache open, after a comma, when a run is interrupted.
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    if (text.ends_with("},")) text.replace(text.size() - 1, 1, "}}");
    const RecordingJson document = parse(text);
    if (!document.contains("cache") && !document.contains("results"))
      throw InputError({path_.string()},
                       fmt::format("it has neither `results` nor `cache`; {}", recording_remedy));
    if (document.contains("cache")) head_["tune_params_keys"] = document.at("tune_params_keys");
    if (head_at_first_row_ && *head_at_first_row_ != head_) parse(text);
    if (rows_.empty())
      throw InputError({path_.string()}, "it records no configuration; tune the space first");
  }

  Recording take() && {
    Recording recording{.space = {.file = path_, .sizes = {Size()}}};
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::vector<int64_t> codes = columns_[i].add_parameter_to(recording);
      for (auto& [config, time_us] : rows_) config[i] = codes[config[i]];
    }
    for (auto& [config, time_us] : rows_) {
      if (recording.times_us.insert_or_assign(config, time_us).second)
        recording.configs.push_back(std::move(config));
    }
    return recording;
  }

 private:
  using Event = RecordingJson::parse_event_t;

  /// Returns the document without its rows.
  RecordingJson parse(const std::string& text) try {
    columns_.clear();
    rows_.clear();
    return RecordingJson::parse(text, [&](int depth, Event event, const RecordingJson& parsed) {
      return keeps(depth, event, parsed);
    });
  } catch (const RecordingJson::parse_error& error) {
    const auto line = std::ranges::count(std::string_view(text).substr(0, error.byte), '\n');
    throw InputError({path_.string(), static_cast<int>(line + 1)},
                     fmt::format("this is not valid JSON; {}", recording_remedy));
  }

  bool keeps(int depth, Event event, const RecordingJson& parsed) {
    constexpr int deepest = 32;
    if (depth > deepest)
      throw InputError({path_.string()}, fmt::format("it nests too deeply; {}", recording_remedy));
    if (depth == 1 && event == Event::key) section_ = parsed.get<std::string>();
    if (event != Event::object_end && event != Event::array_end) return true;
    if (depth == 1 && (section_ == "tune_params_keys" || section_ == "metadata")) head_[section_] = parsed;
    if (depth != 2 || event != Event::object_end || (section_ != "cache" && section_ != "results"))
      return true;
    if (!head_at_first_row_) head_at_first_row_ = head_;
    if (section_ == "results") {
      add_t4_row(parsed);
    } else if (head_.contains("tune_params_keys")) {
      add_cache_row(parsed);
    }
    return false;
  }

  void add_t4_row(const RecordingJson& result) {
    const RecordingJson& configuration = result.at("configuration");
    if (rows_.empty()) {
      for (const auto& entry : configuration.items()) columns_.emplace_back(entry.key());
      unit_ = head_.value("metadata", RecordingJson::object()).value("timeunit", "ms");
    }
    add_row(configuration, t4_time(result, unit_));
  }

  void add_cache_row(const RecordingJson& entry) {
    if (rows_.empty()) {
      for (const RecordingJson& name : head_["tune_params_keys"])
        columns_.emplace_back(name.get<std::string>());
    }
    add_row(entry, recorded_time(entry.value("time", RecordingJson()), 1e3));
  }

  void add_row(const RecordingJson& parameters, double time_us) {
    Config numbers(columns_.size());
    for (size_t i = 0; i < columns_.size(); ++i) numbers[i] = columns_[i].number_in(parameters);
    rows_.emplace_back(std::move(numbers), time_us);
  }

  fs::path path_;
  std::string section_;  ///< the document's key that is being parsed
  /// The keys that say how to read the rows. If one comes after them, they are read again.
  RecordingJson head_ = RecordingJson::object();
  std::optional<RecordingJson> head_at_first_row_;
  std::string unit_;
  std::vector<RecordedColumn> columns_;
  std::vector<std::pair<Config, double>> rows_;
};

}  // namespace

Recording read_recording(const fs::path& path) try {
  return RecordingReader(path).take();
} catch (const RecordingJson::exception& error) {
  const std::string_view cause = error.what();
  throw InputError({path.string()}, fmt::format("{}; {} whose rows all have the same parameters",
                                                cause.substr(cause.find("] ") + 2), recording_remedy));
}

PriorTimes as_prior_times(const Recording& other, const Space& space) {
  Config rest;
  for (const Parameter& parameter : space.parameters) rest.push_back(parameter.values.front());
  PriorTimes prior_times;
  for (const auto& [config, time_us] : other.times_us) {
    if (const auto ours = counterpart(other.space.describe(config), space, rest))
      prior_times.emplace(*ours, time_us);
  }
  if (!prior_times.empty()) return prior_times;
  throw InputError({other.space.file.string()},
                   fmt::format("it shares no configuration with {}; give a recording of the same space",
                               space.file.string()));
}

std::vector<Config> replay(const Recording& recording, const SearchOptions& options, size_t batch,
                           const WarmStart& warm_start) {
  const Domain domain(recording.space, recording.configs);
  const std::unique_ptr<Strategy> strategy = make_strategy(domain, options, warm_start);
  std::vector<Config> tried;
  for (size_t told = 0;;) {
    while (tried.size() - told < batch && tried.size() < options.max_variants.value_or(SIZE_MAX)) {
      std::optional<Config> config = strategy->ask();
      if (!config) break;
      tried.push_back(std::move(*config));
    }
    if (told == tried.size()) return tried;
    for (; told < tried.size(); ++told) strategy->tell(tried[told], {{recording.times_us.at(tried[told])}});
  }
}

}  // namespace autotune
