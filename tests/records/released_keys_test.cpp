// A record holds its space's definition, which today's reader must read to make the header. So the records
// under released/ use every key of a space and of a record, and are never edited. Each folder's definitions
// were written by the reader that introduced their keys. A new key needs a new sample.
#include <fmt/core.h>

#include <set>

#include "codegen/header.hpp"
#include "records/sample_records.hpp"
#include "trial/settings_json.hpp"

namespace autotune::testing {
namespace {

using Json = nlohmann::json;

std::vector<fs::path> released_folders() {
  return {fs::directory_iterator("tests/records/released"), fs::directory_iterator()};
}

/// Adds the keys and values that `schema` allows and `value` uses, each as its place in the schema.
void add_used(const Json& root, const std::string& place, const Json& value, std::set<std::string>& used) {
  const Json& schema = root.at(Json::json_pointer(place));
  if (!schema.is_object()) return;
  if (schema.contains("$ref")) add_used(root, schema["$ref"].get<std::string>().substr(1), value, used);
  if (schema.contains("enum") && value.is_string()) used.insert(place + "=" + value.get<std::string>());
  for (const std::string choice : {"anyOf", "oneOf", "allOf"}) {
    for (size_t i = 0; schema.contains(choice) && i < schema[choice].size(); ++i)
      add_used(root, fmt::format("{}/{}/{}", place, choice, i), value, used);
  }
  if (!value.is_structured()) return;
  for (const auto& [key, member] : value.items()) {
    std::string inner = value.is_array() ? "/items" : "/properties/" + key;
    if (value.is_object() && !schema.contains(Json::json_pointer(inner))) inner = "/additionalProperties";
    if (!schema.contains(Json::json_pointer(inner))) continue;
    used.insert(place + inner);
    add_used(root, place + inner, member, used);
  }
}

/// Adds every key and enumerated value of the schema, in the form of add_used().
void add_allowed(const Json& schema, const std::string& place, std::set<std::string>& allowed) {
  if (!schema.is_structured()) return;
  for (const auto& [key, member] : schema.items()) {
    const std::string inner = fmt::format("{}/{}", place, key);
    if (place.ends_with("/properties")) allowed.insert(inner);
    if (place.ends_with("/enum"))
      allowed.insert(place.substr(0, place.rfind('/')) + "=" + member.get<std::string>());
    add_allowed(member, inner, allowed);
  }
}

TEST(ReleasedKeys, EveryKeyAndChoiceOfTheSchemaHasASample) {
  const Json schema = Json::parse(read_file("schema/space.schema.json"));
  std::set<std::string> used;
  for (const fs::path& folder : released_folders()) {
    for (const Record& record : read_records(folder))
      add_used(schema, "", Json::parse(record.definition), used);
  }
  std::set<std::string> without_sample;
  add_allowed(schema, "", without_sample);
  EXPECT_GT(without_sample.size(), 100);
  std::erase_if(without_sample, [&](const std::string& place) { return used.contains(place); });
  EXPECT_THAT(without_sample, IsEmpty());
}

// Otherwise an unchanged space would differ from its record, which would then count as stale.
TEST(ReleasedKeys, EachDefinitionReadsBackUnchanged) {
  for (const fs::path& folder : released_folders()) {
    for (const Record& record : read_records(folder))
      EXPECT_EQ(read_definition(record.definition, record.space_file).definition, record.definition);
  }
}

TEST(ReleasedKeys, EachRecordsRowsReachTheHeader) {
  for (const fs::path& folder : released_folders())
    EXPECT_THAT(generate_code(read_records(folder)).warnings, IsEmpty()) << folder;
}

TEST(ReleasedKeys, NoValueOfARecordIsLostInReadingIt) {
  std::vector<fs::path> folders = released_folders();
  folders.emplace_back("tests/cli/format_1");
  for (const fs::path& folder : folders) {
    for (const Record& record : read_records(folder)) {
      const Scratch copy;
      write_record(copy.path(), record);
      const fs::path file = fs::path("records") / gpu_identifier(record.gpu.name) / (record.space + ".json");
      for (const Json& change :
           Json::diff(Json::parse(read_file(folder / file)), Json::parse(read_file(copy / file))))
        EXPECT_EQ(change["op"], "add") << file << ": " << change;
    }
  }
}

}  // namespace
}  // namespace autotune::testing
