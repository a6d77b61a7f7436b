#include "report/t4.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "store/trials.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

/// The extra keys of a trial's T4 configuration: its size, GPU, instance and study number. Studies are
/// numbered from 1 for each GPU and instance.
class T4ExtraKeys {
 public:
  Settings of(const Study& study, const Trial& trial) {
    auto& numbers = studies_[{study.gpu, study.instance}];
    Settings settings = trial.size;
    // The dot keeps these names from colliding with a parameter or a size.
    settings.entries.emplace_back("autotune.gpu", study.gpu);
    if (!study.instance.empty()) settings.entries.emplace_back("autotune.instance", study.instance);
    settings.entries.emplace_back(
        "autotune.study",
        numbers.try_emplace(study.key + study.started, std::ssize(numbers) + 1).first->second);
    return settings;
  }

 private:
  std::map<std::pair<std::string, std::string>, std::map<std::string, int64_t>> studies_;
};

/// T4's `invalidity`, and what Kernel Tuner writes in place of a time.
std::pair<const char*, const char*> t4_failure(Status status) {
  switch (status) {
    case Status::compile_error:
      return {"compile", "CompilationFailedConfig"};
    case Status::wrong_result:
    case Status::out_of_bounds:
      return {"correctness", "RuntimeFailedConfig"};
    case Status::timeout:
      return {"timeout", "RuntimeFailedConfig"};
    default:
      return {"runtime", "RuntimeFailedConfig"};
  }
}

/// Put together as text, since a document for each of a million trials would take several times as long.
std::string t4_result(const Study& study, const Verdict& verdict, const std::string& configuration) {
  const bool is_ok = verdict.status == Status::ok;
  const auto [invalidity, failure] = t4_failure(verdict.status);
  const std::string time_ms = is_ok ? json_text(verdict.time.time_us / 1000) : "";
  std::string measurements;
  const auto add = [&](std::string_view name, const auto& json, std::string_view unit) {
    fmt::format_to(std::back_inserter(measurements), R"({}{{"name":"{}","value":{},"unit":"{}"}})",
                   measurements.empty() ? "" : ",", name, json, unit);
  };
  add("time", is_ok ? time_ms : json_text(failure), "ms");
  if (is_ok && !verdict.is_rough()) add("time_error", json_text(verdict.time.error_us / 1000), "ms");
  add("samples", verdict.time.samples, "");
  add("status", json_text(name_of(verdict.status)), "");
  if (!is_ok) add("cause", json_text(verdict.cause), "");
  if (verdict.failed_at) add("failed_at", json_text(to_text(*verdict.failed_at)), "");
  if (verdict.disturbed) add("disturbed", 1, "");
  return fmt::format(R"({{"timestamp":{},"configuration":{},"times":{{"runtimes":[{}]}},"invalidity":"{}",)"
                     R"("correctness":{:d},"measurements":[{}],"objectives":["time"]}})",
                     json_text(study.started), configuration, time_ms, is_ok ? "correct" : invalidity, is_ok,
                     measurements);
}

/// One JSON object with the members of two.
std::string joined_objects(const std::string& first, const std::string& second) {
  if (first == "{}" || second == "{}") return first == "{}" ? second : first;
  return first.substr(0, first.size() - 1) + "," + second.substr(1);
}

}  // namespace

size_t export_t4(std::ostream& output, const fs::path& out, const std::string& space) {
  T4ExtraKeys circumstances;
  Settings shared;
  size_t trials = 0;
  for_each_trial(out, space, [&](const Study& study, const Trial& trial) {
    const Settings own = circumstances.of(study, trial);
    if (trials++ == 0) shared = own;
    std::erase_if(shared.entries,
                  [&](const auto& entry) { return std::ranges::count(own.entries, entry) == 0; });
  });
  if (trials == 0) return 0;

  const OrderedJson metadata{{"timeunit", "milliseconds"}, {"space", space}, {"shared", shared}};
  output << R"({"schema_version":"1.0.0","metadata":)" << json_text(metadata) << R"(,"results":[)";
  const char* separator = "\n";
  Settings variant;
  std::string variant_json = "{}";
  for_each_trial(out, space, [&](const Study& study, const Trial& trial) {
    if (trial.parameters != variant) {
      variant = trial.parameters;
      variant_json = json_text(variant);
    }
    Settings own = circumstances.of(study, trial);
    std::erase_if(own.entries,
                  [&](const auto& entry) { return std::ranges::count(shared.entries, entry) > 0; });
    output << std::exchange(separator, ",\n")
           << t4_result(study, trial.verdict, joined_objects(variant_json, json_text(own)));
  });
  output << "\n]}\n";
  return trials;
}

}  // namespace autotune
