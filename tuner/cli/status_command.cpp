#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "compile/pool.hpp"
#include "compile/sources.hpp"
#include "space/reader.hpp"
#include "store/staleness.hpp"
#include "trial/settings_json.hpp"
#include "tuning/fingerprint.hpp"

namespace autotune {
namespace {

/// Empty on a machine without one, which has nothing to warn of.
std::string local_toolkit(CompilePool& pool) try {
  return pool.toolkit().version;
} catch (const Interrupted&) {
  throw;
} catch (const Error&) {
  return {};
}

}  // namespace

int status_command(const Arguments& arguments) {
  EventLoop loop;
  CompilePool pool(loop, 1, {default_cache_folder(), false});
  const std::vector<SpaceFile> files = read_spaces(arguments.operands);
  const std::vector<Record> records = read_records(arguments.out());
  std::set<std::string> toolkits;
  bool is_stale = false;
  for (const SpaceFile& file : files) {
    const Space& space = file.instances.front();
    const Fingerprint now = fingerprint_of(space, scan_sources(space), {}, {});
    OrderedJson gpus = OrderedJson::array();
    std::string lines;
    for (const Record& record : records) {
      if (record.space != file.name) continue;
      std::vector<std::string> changes = changes_since(record, file.definition, now);
      if (record.is_provisional) changes.emplace_back("it is provisional, from a shard or a disturbed run");
      is_stale |= !changes.empty();
      toolkits.insert(record.fingerprint.toolkit);
      const std::string gpu = gpu_identifier(record.gpu.name) + namesake_note(record.gpu, records);
      gpus.push_back({{"gpu", gpu}, {"current", changes.empty()}, {"changes", changes}});
      lines += fmt::format("{} on {}: {}{}\n", file.name, gpu,
                           changes.empty() ? "current" : "stale: ", fmt::join(changes, "; "));
    }
    is_stale |= gpus.empty();
    if (gpus.empty()) lines = fmt::format("{}: no record in {}\n", file.name, arguments.out().string());
    std::cout << (arguments.has("json") ? json_text({{"name", file.name}, {"records", gpus}}) + "\n" : lines);
  }

  const std::string local = local_toolkit(pool);
  toolkits.erase(local);
  if (!local.empty() && !toolkits.empty()) {
    print_warning(fmt::format("the toolkit here is {}, but records were tuned with {}", local,
                              fmt::join(toolkits, " and ")));
  }
  return is_stale ? 1 : 0;
}

}  // namespace autotune
