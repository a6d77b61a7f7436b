#include "codegen/stand_in_launchers.hpp"

#include <algorithm>

#include "codegen/header.hpp"
#include "space/valid_set.hpp"

namespace autotune {
namespace {

Record record_of_default(const SpaceFile& file, const Device& device) {
  Record record{.space = file.name, .gpu = device, .space_file = file.path, .definition = file.definition};
  for (const Space& space : file.instances) {
    const Settings parameters = space.describe(default_config(space, device));
    record.instances.push_back({.instance = space.instance,
                                .default_parameters = parameters,
                                .best = parameters,
                                .winners = {{space.describe_size(space.sizes.front()), parameters}},
                                .rows = {{space.describe_size(space.sizes.front()), parameters}}});
  }
  return record;
}

/// Replaces every tuned value by the next one in its parameter's list.
codegen::Catalog with_changed_values(codegen::Catalog catalog) {
  for (codegen::TunedFile& file : catalog.files) {
    for (codegen::Table& table : file.tables) {
      const auto change = [&](Config& config) {
        for (size_t i = 0; i < config.size(); ++i) {
          const std::vector<int64_t>& values = table.space.parameters[i].values;
          config[i] = values[(std::ranges::find(values, config[i]) - values.begin() + 1) % values.size()];
        }
      };
      for (codegen::TableRow& row : table.rows) change(row.config);
      for (codegen::BestConfig& best : table.best) change(best.config);
    }
  }
  return catalog;
}

}  // namespace

CompilePool::LauncherWriter stand_in_launchers(const fs::path& out, std::vector<SpaceFile> files,
                                               Device device) {
  return [out, files = std::move(files), device = std::move(device)](const fs::path& folder) {
    std::vector<Record> records = read_records(out);
    for (const SpaceFile& file : files) {
      const Record own = record_of_default(file, device);
      if (find_record(records, file.name, device) == nullptr) records.push_back(own);
      // The other GPUs keep their names in the header.
      for (Record& record : records) {
        if (record.space == file.name)
          record = {.space = own.space,
                    .gpu = record.gpu,
                    .space_file = own.space_file,
                    .definition = own.definition,
                    .instances = own.instances};
      }
    }
    // Sources name a launcher as "tuned/SPACE.cuh" or as "out/tuned/SPACE.cuh".
    const fs::path stand_in = folder / (fs::absolute(out) / "").lexically_normal().parent_path().filename();
    const codegen::Catalog catalog = codegen::make_catalog(records);
    GeneratedCode code = code_of_catalog(catalog);
    code.files.emplace(changed_values_header,
                       code_of_catalog(with_changed_values(catalog)).files.at("tuned_params.h"));
    write_code(stand_in, code);
    return std::vector<std::string>{stand_in, folder};
  };
}

}  // namespace autotune
