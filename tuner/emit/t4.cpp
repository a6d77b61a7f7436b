#include "emit/t4.hpp"

#include <map>
#include <utility>

#include "store/trials.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

/// The circumstances of trials. Studies are numbered from 1 for each GPU and instance.
class T4Circumstances {
 public:
  OrderedJson of(const Study& study, const Trial& trial) {
    auto& numbers = studies_[{study.gpu, study.instance}];
    OrderedJson json = trial.size;
    // A dot keeps these apart from any parameter or size.
    json["autotune.gpu"] = study.gpu;
    if (!study.instance.empty()) json["autotune.instance"] = study.instance;
    json["autotune.study"] = numbers.try_emplace(study.key + study.started, numbers.size() + 1).first->second;
    return json;
  }

 private:
  std::map<std::pair<std::string, std::string>, std::map<std::string, size_t>> studies_;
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

OrderedJson t4_result(const Study& study, const Verdict& verdict, const OrderedJson& configuration) {
  const bool is_ok = verdict.status == Status::ok;
  const auto [invalidity, failure] = t4_failure(verdict.status);
  const double time_ms = verdict.time.time_us / 1000;
  OrderedJson measurements = OrderedJson::array();
  const auto add = [&](const char* name, const OrderedJson& value, const char* unit) {
    measurements.push_back({{"name", name}, {"value", value}, {"unit", unit}});
  };
  add("time", is_ok ? OrderedJson(time_ms) : OrderedJson(failure), "ms");
  if (is_ok && !verdict.is_rough()) add("time_error", verdict.time.error_us / 1000, "ms");
  add("samples", verdict.time.samples, "");
  add("status", name_of(verdict.status), "");
  if (!is_ok) add("cause", verdict.cause, "");
  if (verdict.failed_at) add("failed_at", to_text(*verdict.failed_at), "");
  if (verdict.disturbed) add("disturbed", 1, "");
  return {{"timestamp", study.started},
          {"configuration", configuration},
          {"times", {{"runtimes", is_ok ? OrderedJson::array({time_ms}) : OrderedJson::array()}}},
          {"invalidity", is_ok ? "correct" : invalidity},
          {"correctness", is_ok ? 1 : 0},
          {"measurements", measurements},
          {"objectives", OrderedJson::array({"time"})}};
}

}  // namespace

size_t export_t4(std::ostream& output, const fs::path& out, const std::string& space) {
  T4Circumstances circumstances;
  OrderedJson shared;
  size_t trials = 0;
  for_each_trial(out, space, [&](const Study& study, const Trial& trial) {
    const OrderedJson own = circumstances.of(study, trial);
    if (trials++ == 0) shared = own;
    for (auto entry = shared.begin(); entry != shared.end();) {
      const bool is_shared = own.contains(entry.key()) && own.at(entry.key()) == entry.value();
      entry = is_shared ? std::next(entry) : shared.erase(entry);
    }
  });
  if (trials == 0) return 0;

  const OrderedJson metadata{{"timeunit", "milliseconds"}, {"space", space}, {"shared", shared}};
  output << R"({"schema_version":"1.0.0","metadata":)" << json_text(metadata) << R"(,"results":[)";
  const char* separator = "\n";
  for_each_trial(out, space, [&](const Study& study, const Trial& trial) {
    OrderedJson configuration = trial.parameters;
    const OrderedJson own = circumstances.of(study, trial);
    for (const auto& entry : own.items()) {
      if (!shared.contains(entry.key())) configuration[entry.key()] = entry.value();
    }
    output << std::exchange(separator, ",\n") << json_text(t4_result(study, trial.verdict, configuration));
  });
  output << "\n]}\n";
  return trials;
}

}  // namespace autotune
