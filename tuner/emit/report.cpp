#include "emit/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "embedded/page_controls.hpp"
#include "embedded/page_drawing.hpp"
#include "embedded/page_html.hpp"
#include "embedded/page_panels.hpp"
#include "embedded/page_style.hpp"
#include "emit/report_trials.hpp"

namespace autotune {
namespace {

void add_winner_to_page(OrderedJson& gpu, const Winner& winner) {
  OrderedJson shown{{"size", size_label(winner.size)},
                    {"parameters", OrderedJson::array()},
                    {"time_us", winner.time_us},
                    {"error_us", winner.error_us},
                    {"default_time_us", winner.default_time_us}};
  for (const auto& [name, value] : winner.parameters.entries)
    shown["parameters"].push_back(OrderedJson::array({name, to_text(value)}));
  if (Insight insight = winner.insight; insight.is_known()) {
    fields_of(insight, [&](const std::string& key, const auto& member) { shown[key] = member; });
    const Explanation explanation = explain(insight, winner.time_us);
    shown["verdict"] = explanation.verdict;
    shown["edges"] = explanation.edges;
    gpu["figure_names"] = OrderedJson::array();
    for (const auto& [name, text] : explanation.figures) {
      gpu["figure_names"].push_back(name);
      shown["figures"].push_back(text);
    }
    shown["notes"] = explanation.notes;
  }
  gpu["winners"].push_back(shown);
}

OrderedJson nights_on_page(const fs::path& out, const Study& subject) {
  std::multimap<std::string, OrderedJson> by_date;
  for_each_night(out, subject.space, [&](const Night& night) {
    if (night.instance != subject.instance || night.gpu != subject.gpu) return;
    by_date.emplace(night.finished, OrderedJson{{"finished", night.finished},
                                                {"size", size_label(night.size)},
                                                {"parameters", to_text(night.parameters)},
                                                {"time_us", night.time_us}});
  });
  OrderedJson nights = OrderedJson::array();
  for (const auto& [date, night] : by_date) nights.push_back(night);
  return nights;
}

/// Two models may share a name.
std::string gpu_label(const Record& record, const std::vector<Record>& records) {
  const bool clashes = std::ranges::any_of(records, [&](const Record& other) {
    return other.gpu.name == record.gpu.name && !same_model(other.gpu, record.gpu);
  });
  return clashes ? fmt::format("{} ({} SMs, sm_{})", record.gpu.name, record.gpu.sm_count,
                               record.gpu.architecture())
                 : record.gpu.name;
}

}  // namespace

std::string report_page(const fs::path& out, const std::vector<Record>& records,
                        const Reproducer& reproducer) {
  std::map<std::string, OrderedJson> gpus_by_space;
  std::optional<LatestTrials> trials;
  for (const Record& record : records) {
    if (!trials || trials->space() != record.space) trials.emplace(out, record.space);
    for (const InstanceRecord& instance : record.instances) {
      const Study subject{record.space, instance.instance, gpu_identifier(record.gpu.name)};
      OrderedJson gpu = trials->for_page(subject, reproducer);
      gpu["name"] = gpu_label(record, records);
      gpu["nights"] = nights_on_page(out, subject);
      for (const Winner& winner : instance.winners) add_winner_to_page(gpu, winner);
      gpus_by_space[record.space + (instance.instance.empty() ? "" : "::" + instance.instance)].push_back(
          std::move(gpu));
    }
  }
  OrderedJson spaces = OrderedJson::array();
  for (auto& [name, gpus] : gpus_by_space) spaces.push_back({{"name", name}, {"gpus", std::move(gpus)}});
  // Without a '<', no text of a user's can end the script element that holds the data.
  const std::string data = boost::replace_all_copy(json_text(spaces), "<", "\\u003c");
  return fmt::format(fmt::runtime(embedded::page_html), fmt::arg("data", data),
                     fmt::arg("style", embedded::page_style), fmt::arg("drawing", embedded::page_drawing),
                     fmt::arg("panels", embedded::page_panels),
                     fmt::arg("controls", embedded::page_controls));
}

}  // namespace autotune
