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

struct RecordedRow {
  RecordingJson parameters;
  double time_us;
};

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

/// Takes the rows out into `entries`, since an ordered object is slow to find one key among thousands.
RecordingJson parse_recording(std::string text, const fs::path& path, std::vector<RecordingJson>& entries) {
  // Kernel Tuner leaves its cache open, after a comma, when a run is interrupted.
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  if (text.ends_with("},")) text.replace(text.size() - 1, 1, "}}");
  bool is_in_rows = false;
  const auto sift = [&](int depth, RecordingJson::parse_event_t event, RecordingJson& parsed) {
    constexpr int deepest = 32;
    if (depth > deepest)
      throw InputError({path.string()}, fmt::format("it nests too deeply; {}", recording_remedy));
    if (event == RecordingJson::parse_event_t::key && depth == 1)
      is_in_rows = parsed == "cache" || parsed == "results";
    if (event != RecordingJson::parse_event_t::object_end || depth != 2 || !is_in_rows) return true;
    if (parsed.contains("times") && parsed["times"].is_structured()) parsed.erase("times");
    entries.push_back(std::move(parsed));
    return false;
  };
  try {
    return RecordingJson::parse(text, sift);
  } catch (const RecordingJson::parse_error& error) {
    const auto line = std::ranges::count(std::string_view(text).substr(0, error.byte), '\n');
    throw InputError({path.string(), static_cast<int>(line + 1)},
                     fmt::format("this is not valid JSON; {}", recording_remedy));
  }
}

/// A failure is recorded as a string, as nothing, or as an absurd time.
double recorded_time(const RecordingJson& time, double microseconds_per_unit) {
  constexpr double absurd = 1e20;
  const double value = time.is_number() ? time.get<double>() : 0;
  return value > 0 && value < absurd ? value * microseconds_per_unit : HUGE_VAL;
}

std::vector<RecordedRow> cache_rows(const RecordingJson& document,
                                    const std::vector<RecordingJson>& entries) {
  const std::vector<std::string> names = document.at("tune_params_keys");
  std::vector<RecordedRow> rows;
  for (const RecordingJson& entry : entries) {
    RecordedRow& row = rows.emplace_back(
        RecordedRow{RecordingJson::object(), recorded_time(entry.value("time", RecordingJson()), 1e3)});
    for (const std::string& name : names) row.parameters[name] = entry.at(name);
  }
  return rows;
}

double microseconds_in(const std::string& unit) {
  if (unit.starts_with("micro") || unit == "us") return 1;
  if (unit.starts_with("nano") || unit == "ns") return 1e-3;
  return unit.starts_with("s") ? 1e6 : 1e3;
}

std::vector<RecordedRow> t4_rows(const RecordingJson& document, const std::vector<RecordingJson>& entries) {
  const std::string unit = document.value("metadata", RecordingJson::object()).value("timeunit", "ms");
  std::vector<RecordedRow> rows;
  for (const RecordingJson& result : entries) {
    RecordedRow& row = rows.emplace_back(RecordedRow{result.at("configuration"), HUGE_VAL});
    if (result.value("invalidity", "correct") != "correct" || !result.contains("measurements")) continue;
    for (const RecordingJson& measurement : result["measurements"]) {
      if (measurement.value("name", "") != "time") continue;
      const std::string own_unit = measurement.value("unit", "");
      row.time_us =
          recorded_time(measurement.at("value"), microseconds_in(own_unit.empty() ? unit : own_unit));
    }
  }
  return rows;
}

/// Values that are not all integers or all booleans become words.
void add_recorded_parameter(Recording& recording, const std::string& name,
                            const std::vector<RecordedRow>& rows) {
  const auto all_are = [&](bool (RecordingJson::*is_kind)() const noexcept) {
    return std::ranges::all_of(rows,
                               [&](const RecordedRow& row) { return (row.parameters.at(name).*is_kind)(); });
  };
  Space& space = recording.space;
  Parameter parameter{.name = name, .kind = ValueKind::word, .is_compiled = true};
  if (all_are(&RecordingJson::is_number_integer)) parameter.kind = ValueKind::integer;
  if (all_are(&RecordingJson::is_boolean)) parameter.kind = ValueKind::boolean;

  std::map<RecordingJson, int64_t> codes;
  for (size_t i = 0; i < rows.size(); ++i) {
    const RecordingJson& value = rows[i].parameters.at(name);
    const auto [code, is_new] = codes.try_emplace(value, std::ssize(space.words));
    if (is_new && parameter.kind == ValueKind::word) {
      space.words.push_back(value.is_string() ? value.get<std::string>() : value.dump());
      recording.spellings.push_back(value.dump());
    } else if (is_new) {
      code->second = value.is_boolean() ? int64_t{value.get<bool>()} : value.get<int64_t>();
    }
    if (is_new) parameter.values.push_back(code->second);
    recording.configs[i].push_back(code->second);
  }
  if (parameter.kind != ValueKind::word) std::ranges::sort(parameter.values);
  space.parameters.push_back(std::move(parameter));
}

}  // namespace

Recording read_recording(const fs::path& path) try {
  std::vector<RecordingJson> entries;
  const RecordingJson document = parse_recording(read_unzipped(path), path, entries);
  if (!document.contains("cache") && !document.contains("results")) {
    throw InputError({path.string()},
                     fmt::format("it has neither `results` nor `cache`; {}", recording_remedy));
  }
  const std::vector<RecordedRow> rows =
      document.contains("cache") ? cache_rows(document, entries) : t4_rows(document, entries);
  if (rows.empty()) throw InputError({path.string()}, "it records no configuration; tune the space first");

  Recording recording{.space = {.file = path, .sizes = {Size()}},
                      .configs = std::vector<Config>(rows.size())};
  for (const auto& [name, value] : rows.front().parameters.items())
    add_recorded_parameter(recording, name, rows);
  std::vector<Config> distinct;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (recording.times_us.insert_or_assign(recording.configs[i], rows[i].time_us).second)
      distinct.push_back(recording.configs[i]);
  }
  recording.configs = std::move(distinct);
  return recording;
} catch (const RecordingJson::exception& error) {
  const std::string_view cause = error.what();
  throw InputError({path.string()}, fmt::format("{}; {} whose rows all have the same parameters",
                                                cause.substr(cause.find("] ") + 2), recording_remedy));
}

Hearsay as_hearsay(const Recording& other, const Space& space) {
  Config rest;
  for (const Parameter& parameter : space.parameters) rest.push_back(parameter.values.front());
  Hearsay hearsay;
  for (const auto& [config, time_us] : other.times_us) {
    if (const auto ours = counterpart(other.space.describe(config), space, rest))
      hearsay.emplace(*ours, time_us);
  }
  if (!hearsay.empty()) return hearsay;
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
