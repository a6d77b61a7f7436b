#include "records/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "base/error.hpp"
#include "reader/reader.hpp"
#include "trial/settings_json.hpp"

namespace autotune {
namespace {

constexpr size_t most_fields = 16;

/// Marks a key that a record may lack. It is left out while its value is empty.
struct Optional {};

// Each fields_of lists a struct's keys once, for reading and for writing.
void fields_of(Winner& winner, const auto& field) {
  field("size", winner.size);
  field("parameters", winner.parameters);
  field("time_us", winner.time_us);
  field("error_us", winner.error_us);
  field("default_time_us", winner.default_time_us);
  field("baseline_us", winner.baseline_us);
  field("output_hash", winner.output_hash);
  field("insight", winner.insight);
}

void fields_of(CostModel& cost, const auto& field) {
  field("occupancy", cost.occupancy);
  field("terms", cost.terms);
  field("curves", cost.curves);
  field("ragged", cost.ragged);
}

void fields_of(HeldOutLoss& loss, const auto& field) {
  field("shapes", loss.shapes);
  field("mean", loss.mean);
  field("worst", loss.worst);
}

void fields_of(Row& row, const auto& field) {
  field("size", row.size);
  field("parameters", row.parameters);
  field("from", row.from);
  field("below", row.below);
  field("loss", row.loss);
  field("cost", row.cost, Optional{});
}

void fields_of(Resources& resources, const auto& field) {
  field("registers", resources.registers);
  field("spill_bytes", resources.spill_bytes);
  field("shared_bytes", resources.shared_bytes);
}

void fields_of(SizeLimits& limits, const auto& field) {
  field("sizes", limits.sizes, Optional{});
  field("buffer_bytes", limits.buffer_bytes, Optional{});
  field("unchecked_bytes", limits.unchecked_bytes, Optional{});
}

void fields_of(ShippedCode& code, const auto& field) {
  field("parameters", code.parameters);
  field("kernels", code.kernels);
  field("oldest_architecture", code.oldest_architecture);
  field("alignments", code.alignments, Optional{});
  field("limits", code.limits, Optional{});
}

void fields_of(InstanceRecord& instance, const auto& field) {
  field("instance", instance.instance);
  field("default", instance.default_parameters);
  field("best", instance.best);
  field("best_loss", instance.best_loss);
  field("winners", instance.winners);
  field("rows", instance.rows);
  field("failing", instance.failing, Optional{});
  field("code", instance.code, Optional{});
  field("fills_scratch", instance.fills_scratch, Optional{});
  field("checks", instance.checks, Optional{});
  field("lacks_sanitizer", instance.lacks_sanitizer, Optional{});
  field("held_out", instance.held_out, Optional{});
}

void fields_of(Fingerprint& fingerprint, const auto& field) {
  field("files", fingerprint.files);
  field("toolkit", fingerprint.toolkit);
  field("driver", fingerprint.driver);
  field("compiler", fingerprint.compiler, Optional{});
  field("build_options", fingerprint.build_options, Optional{});
  field("back_to_back", fingerprint.back_to_back, Optional{});
}

void fields_of(Device& device, const auto& field) {
  field("name", device.name);
  for (const DeviceLimit& limit : device_limits) field(std::string(limit.name), device.*limit.member);
}

void fields_of(Record& record, const auto& field) {
  field("space", record.space);
  field("gpu", record.gpu);
  field("provisional", record.is_provisional);
  field("instances", record.instances);
  field("fingerprint", record.fingerprint);
  field("system_includes", record.system_includes);
  field("build_folders", record.build_folders, Optional{});
  field("revision", record.revision);
  field("space_file", record.space_file);
}

template <class T>
bool is_set(const T& member) {
  if constexpr (requires { member.empty(); }) {
    return !member.empty();
  } else {
    return member != T{};
  }
}

template <class T>
concept HasFields = requires(T& value) { fields_of(value, 0); };

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the library finds them by their arguments' namespace
template <HasFields T>
void to_json(OrderedJson& json, T value) {
  json = OrderedJson::object();
  // Reserve room, since an ordered JSON object copies all its members whenever it grows.
  json.get_ref<OrderedJson::object_t&>().reserve(most_fields);
  fields_of(value, [&]<class Member>(const std::string& key, const Member& member, auto... optional) {
    if constexpr (std::is_floating_point_v<Member>) {
      json[key] = std::round(member * 1e4) / 1e4;
    } else if constexpr (sizeof...(optional) > 0) {
      if (is_set(member)) json[key] = member;
    } else {
      json[key] = member;
    }
  });
}

template <HasFields T>
void from_json(const OrderedJson& json, T& value) {
  fields_of(value, [&]<class Member>(const std::string& key, Member& member, auto... optional) {
    // Insights do not affect the header, so every key of theirs is optional, and new keys can be added.
    const bool is_required = !std::is_same_v<T, Insight> && sizeof...(optional) == 0;
    if (is_required || json.contains(key)) json.at(key).get_to(member);
  });
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

void check_costs(const InstanceRecord& instance) {
  if (std::ranges::all_of(instance.rows, &CostModel::empty, &Row::cost)) return;
  for (const Row& row : instance.rows) {
    std::vector<std::string> size_names;
    std::ranges::copy(row.size.entries | std::views::keys, std::back_inserter(size_names));
    check_cost_model(size_names, row.cost);
  }
}

InputError damaged_record(const Location& where, const std::exception& cause) {
  return {
      where,
      fmt::format("this record is damaged ({}); restore it from version control, or delete it and tune again",
                  cause.what())};
}

Record read_record(const fs::path& path) {
  const Location where{path.string()};
  try {
    const OrderedJson json = OrderedJson::parse(read_file(path));
    if (const int format = json.at("format"); format > record_format) {
      throw InputError(where,
                       fmt::format("this record has format {}, from a newer autotune than this one, which "
                                   "reads format {}; upgrade autotune",
                                   format, record_format));
    }
    Record record = json;
    record.definition = json_text(json.at("definition"));
    try {
      std::ranges::for_each(record.instances, check_costs);
    } catch (const InputError& error) {
      throw damaged_record(where, error);
    }
    return record;
  } catch (const OrderedJson::exception& error) {
    throw damaged_record(where, error);
  }
}

/// The folder is named after the GPU. If another model already has that folder, the SM count is appended, and
/// then the architecture.
fs::path record_path(const fs::path& out, const Record& record) {
  const std::string name = gpu_identifier(record.gpu.name);
  const std::string with_size = fmt::format("{}_{}sm", name, record.gpu.sm_count);
  std::vector<fs::path> free;
  for (const std::string& folder :
       {name, with_size, fmt::format("{}_sm{}", with_size, record.gpu.architecture())}) {
    fs::path path = out / "records" / folder / (record.space + ".json");
    if (!fs::exists(path)) {
      free.push_back(path);
    } else if (same_model(read_record(path).gpu, record.gpu)) {
      return path;
    }
  }
  return free.at(0);
}

std::string record_text(const Record& record) {
  OrderedJson fields = record;
  OrderedJson json{{"format", record_format}};
  json.get_ref<OrderedJson::object_t&>().reserve(most_fields);
  for (auto& [key, value] : fields.get_ref<OrderedJson::object_t&>()) json[key] = std::move(value);
  json["definition"] = OrderedJson::parse(record.definition);
  return json_text(json, 2) + "\n";
}

}  // namespace

std::vector<Record> read_records(const fs::path& out, const std::optional<std::string>& space) {
  std::vector<Record> records;
  if (!fs::is_directory(out / "records")) return records;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(out / "records")) {
    const fs::path& path = entry.path();
    if (path.extension() != ".json" || path.filename().string().starts_with('.')) continue;
    if (!space || path.stem() == *space) records.push_back(read_record(path));
  }
  std::ranges::sort(records, {}, [](const Record& record) {
    return std::tuple(record.space, record.gpu.name, record.gpu.sm_count, record.gpu.architecture());
  });
  return records;
}

bool SizeLimits::reaches_beyond(const SizeLimits& others) const {
  const auto is_no_tighter = [&](const auto& entry) {
    const Value* other = others.sizes.find(entry.first);
    return other != nullptr && *other <= entry.second;
  };
  return (buffer_bytes == 0 || (others.buffer_bytes > 0 && others.buffer_bytes <= buffer_bytes)) &&
         std::ranges::all_of(sizes.entries, is_no_tighter) && !leaves_open(others) &&
         (buffer_bytes != others.buffer_bytes || sizes != others.sizes);
}

bool InstanceRecord::ships(const Settings& parameters) const {
  return parameters == best || parameters == default_parameters ||
         std::ranges::count(rows, parameters, &Row::parameters) > 0;
}

bool same_model(const Device& a, const Device& b) {
  return a.name == b.name && a.sm_count == b.sm_count && a.architecture() == b.architecture();
}

std::string namesake_note(const Device& gpu, const std::vector<Record>& records) {
  const auto is_namesake = [&](const Record& other) {
    return other.gpu.name == gpu.name && !same_model(other.gpu, gpu);
  };
  return std::ranges::any_of(records, is_namesake)
             ? fmt::format(" ({} SMs, sm_{})", gpu.sm_count, gpu.architecture())
             : "";
}

const InstanceRecord* Record::find_instance(const std::string& instance) const {
  const auto found = std::ranges::find(instances, instance, &InstanceRecord::instance);
  return found == instances.end() ? nullptr : &*found;
}

FileHashes unmatched_files(const FileHashes& files, const FileHashes& others) {
  std::set<std::pair<fs::path, std::string>> matches;
  for (const auto& [name, hash] : others) matches.emplace(fs::path(name).filename(), hash);
  FileHashes rest = files;
  std::erase_if(rest, [&](const auto& file) {
    return matches.contains({fs::path(file.first).filename(), file.second});
  });
  return rest;
}

std::vector<std::string> edited_files(const FileHashes& before, const FileHashes& after) {
  if (before == after) return {};
  std::set<fs::path> new_versions;
  for (const auto& [name, hash] : unmatched_files(after, before))
    new_versions.insert(fs::path(name).filename());
  const FileHashes old_versions = unmatched_files(before, after);
  std::vector<std::string> edited;
  for (const auto& [name, hash] : before) {
    const auto same_path = after.find(name);
    if (same_path != after.end()
            ? same_path->second != hash
            : old_versions.contains(name) && new_versions.contains(fs::path(name).filename()))
      edited.push_back(name);
  }
  return edited;
}

bool Record::has_same_sources(const Record& other) const {
  return definition == other.definition && edited_files(fingerprint.files, other.fingerprint.files).empty();
}

const Record* find_record(const std::vector<Record>& records, const std::string& space, const Device& gpu) {
  const auto found = std::ranges::find_if(
      records, [&](const Record& record) { return record.space == space && same_model(record.gpu, gpu); });
  return found == records.end() ? nullptr : &*found;
}

std::map<std::string, std::vector<const Record*>> group_by_space(const std::vector<Record>& records) {
  std::map<std::string, std::vector<const Record*>> groups;
  for (const Record& record : records) groups[record.space].push_back(&record);
  return groups;
}

const Record* find_duplicate(const std::vector<Record>& records) {
  const auto found = std::ranges::find_if(records, [&](const Record& record) {
    return find_record(records, record.space, record.gpu) != &record;
  });
  return found == records.end() ? nullptr : &*found;
}

SpaceFile recorded_space(const Record& record, const fs::path& path) {
  SpaceFile file = read_definition(record.definition, path);
  for (Space& space : file.instances) {
    const InstanceRecord* tuned = record.find_instance(space.instance);
    if (!space.sizes.empty()) continue;
    for (const Winner& winner : tuned != nullptr ? tuned->winners : std::vector<Winner>()) {
      if (const std::optional<Size> size = space.find_size(winner.size)) space.sizes.push_back(*size);
    }
    if (space.sizes.empty()) {
      throw InputError(
          fmt::format("the record of {} on {} is damaged (it has no winners); restore it from version "
                      "control, or delete it and tune again",
                      space.title(), gpu_identifier(record.gpu.name)));
    }
  }
  return file;
}

std::optional<size_t> cheapest_row(const Space& space, const std::vector<Row>& rows, const Size& size,
                                   const Device& device) {
  std::optional<size_t> cheapest;
  double least = tuned::detail::endless_cost;
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::optional<Config> config = space.find_config(rows[i].parameters);
    const double cost = config ? cost_at(space, *config, rows[i].cost, size, device) : least;
    if (cost < least) std::tie(cheapest, least) = std::pair(i, cost);
  }
  return cheapest;
}

fs::path space_path(const fs::path& out, const Record& record) {
  return fs::weakly_canonical(fs::absolute(out) / record.space_file);
}

const Record& newest_of(const std::vector<const Record*>& records) {
  return **std::ranges::max_element(records, {}, [](const Record* record) {
    return std::tie(record->revision, record->definition, record->space_file);
  });
}

const Record& newest_of(const std::vector<Record>& records) {
  std::vector<const Record*> all(records.size());
  std::ranges::transform(records, all.begin(), [](const Record& record) { return &record; });
  return newest_of(all);
}

bool write_record(const fs::path& out, const Record& record) {
  return write_file(record_path(out, record), record_text(record));
}

bool is_written(const fs::path& out, const Record& record) {
  return read_file_if_any(record_path(out, record)) == record_text(record);
}

}  // namespace autotune
