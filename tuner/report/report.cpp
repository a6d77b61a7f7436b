#include "report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "analysis/explanation.hpp"
#include "embedded/page_controls.hpp"
#include "embedded/page_drawing.hpp"
#include "embedded/page_html.hpp"
#include "embedded/page_panels.hpp"
#include "embedded/page_style.hpp"
#include "report/report_trials.hpp"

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
  gpu["winners"].push_back(std::move(shown));
}

/// Which row the header takes at each of the sizes, and at each row's own.
OrderedJson row_map(const Record& record, const InstanceRecord& instance, std::vector<Settings> sizes) {
  const SpaceFile file = recorded_space(record, record.space_file);
  const auto space = std::ranges::find(file.instances, instance.instance, &Space::instance);
  if (space == file.instances.end()) return nullptr;
  OrderedJson map{{"names", space->size_names},          {"rows", OrderedJson::array()},
                  {"shapes", OrderedJson::array()},      {"held_out", instance.held_out.shapes},
                  {"mean_loss", instance.held_out.mean}, {"worst_loss", instance.held_out.worst}};
  for (const Row& row : instance.rows) {
    map["rows"].push_back(to_text(row.parameters));
    if (std::ranges::count(sizes, row.size) == 0) sizes.push_back(row.size);
  }
  for (const Settings& settings : sizes) {
    const std::optional<Size> size = space->find_size(settings);
    if (const auto row = size ? cheapest_row(*space, instance.rows, *size, record.gpu) : std::nullopt)
      map["shapes"].push_back({{"size", size.value()}, {"row", *row}});
  }
  return map;
}

constexpr std::string_view data_marker = "{data}";

std::string filled_in(std::string_view html) {
  return fmt::format(fmt::runtime(html), fmt::arg("style", embedded::page_style),
                     fmt::arg("drawing", embedded::page_drawing), fmt::arg("panels", embedded::page_panels),
                     fmt::arg("controls", embedded::page_controls));
}

/// Escapes '<', so that no text from the user can close the <script> element.
std::string data_element(const std::string& id, const OrderedJson& json) {
  std::string text = json_text(json);
  boost::replace_all(text, "<", "\\u003c");
  return fmt::format("<script id=\"{}\" type=\"application/json\">{}</script>\n", id, text);
}

}  // namespace

std::string report_page(const fs::path& out, const std::vector<Record>& records,
                        const Reproducer& reproducer) {
  const ReportTrials trials(out);
  std::map<std::string, OrderedJson> gpus_by_space;
  // The data may be large, so it goes straight into the page.
  const std::string_view html = embedded::page_html;
  const size_t middle = html.find(data_marker);
  std::string page = filled_in(html.substr(0, middle));
  // Each GPU's trials have an element of their own, which the page reads only once it shows them.
  size_t elements = 0;
  for (const Record& record : records) {
    const Device& device = record.gpu;
    for (const InstanceRecord& instance : record.instances) {
      const std::string id = fmt::format("trials-{}", ++elements);
      const ReportTrials::ForPage shown =
          trials.for_page({record.space, instance.instance, gpu_identifier(device.name)}, reproducer);
      page += data_element(id, shown.trials);
      OrderedJson gpu{{"name", device.name + namesake_note(device, records)}, {"trials_id", id}};
      if (instance.has_costs()) gpu["map"] = row_map(record, instance, shown.sizes);
      for (const Winner& winner : instance.winners) add_winner_to_page(gpu, winner);
      gpus_by_space[record.space + (instance.instance.empty() ? "" : "::" + instance.instance)].push_back(
          std::move(gpu));
    }
  }
  OrderedJson spaces = OrderedJson::array();
  for (auto& [name, gpus] : gpus_by_space) spaces.push_back({{"name", name}, {"gpus", std::move(gpus)}});
  page += data_element("spaces", spaces);
  page += filled_in(html.substr(middle + data_marker.size()));
  return page;
}

}  // namespace autotune
