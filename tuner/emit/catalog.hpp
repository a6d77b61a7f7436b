// The records, put in one order and read against each space's present definition.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "space/space.hpp"
#include "store/record.hpp"

namespace autotune::codegen {

struct NamedGpu {
  std::string identifier;
  Device device;
};

struct TableRow {
  NamedGpu gpu;
  Config config;
  Size size;   ///< empty in the default's row
  Size first;  ///< of the sizes that it serves, both ends included
  Size last;
};

struct BestConfig {
  NamedGpu gpu;
  Config config;
};

/// All that is known of one space, or of one of its instances.
struct Table {
  Space space;
  std::vector<TableRow> rows;    ///< grouped by GPU, and last the default
  std::vector<BestConfig> best;  ///< for each GPU that counts as tuned
};

struct TunedFile {
  std::string name;
  std::set<std::string> system_includes;
  std::vector<Table> tables;  ///< one per instance
};

struct Catalog {
  std::vector<NamedGpu> gpus;  ///< also those whose records are all out of date, so that their names stay
  std::vector<TunedFile> files;
  std::vector<std::string> warnings;
};

/// Throws InputError if there are no records, or they cannot share a header.
Catalog make_catalog(const std::vector<Record>& records);

}  // namespace autotune::codegen
