#include "records/recorded_settings.hpp"

#include "trial/settings_json.hpp"

namespace autotune {

void use_settings_of(const Record& record, SpaceFile& file) {
  for (Space& space : file.instances)
    use_recorded_settings(space, record.fingerprint.build_options, record.build_folders);
}

void inherit_recorded_settings(SpaceFile& file, const std::vector<Record>& records, const Device& device) {
  if (records.empty()) return;
  const Record* own = find_record(records, file.name, device);
  const Record& record = own != nullptr ? *own : newest_of(records);
  // If the settings came from the space's own key, the user has since removed it, and they no longer apply.
  if (!OrderedJson::parse(record.definition).contains("compile_commands")) use_settings_of(record, file);
}

}  // namespace autotune
