// The records, put in one order. Each space is read from the definition in its newest record.
#pragma once

#include <string>
#include <vector>

#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune::codegen {

/// A tuned GPU, with its name in the generated code.
struct NamedGpu {
  std::string identifier;
  Device device;
};

/// One row of a generated table: a variant, and the GPU and sizes that it serves.
struct TableRow {
  NamedGpu gpu;
  Config config;
  Size size;   ///< empty in the default's row
  Size first;  ///< of the sizes that it serves, both ends included
  Size last;
  std::string architecture{};   ///< that it was compiled for, such as "sm_90a"
  int oldest_architecture = 0;  ///< code that was built for an older one must not run it
  CostModel cost{};
};

/// The `best` of one GPU.
struct BestConfig {
  NamedGpu gpu;
  Config config;
};

/// The rows and `best` of one instance on every GPU, gathered from the records to generate its code.
struct Table {
  Space space;
  std::vector<TableRow> rows;    ///< grouped by GPU, and last the default
  std::vector<BestConfig> best;  ///< for each GPU that counts as tuned
  /// What each GPU's checks found of the rows. A wrap or a wide load is the source's, so it holds for all
  /// GPUs.
  std::multimap<Config, ShippedCode> findings{};
  bool fills_scratch = false;
  std::string sources_hash{};  ///< of the files and build options in the newest record
};

/// The tables of one space, and how its kernels are built.
struct TunedFile {
  std::string name;
  // As in the newest record.
  std::vector<std::string> system_includes;
  std::vector<std::string> build_options;
  std::vector<std::string> build_folders;

  std::vector<Table> tables;  ///< one per instance
};

/// All that the code is generated from, gathered from the records.
struct Catalog {
  std::vector<NamedGpu> gpus;  ///< also those whose records are all out of date, so that their names stay
  std::vector<TunedFile> files;
  std::vector<std::string> warnings;
};

/// Throws InputError if there are no records, or they cannot share a header.
Catalog make_catalog(const std::vector<Record>& records);

}  // namespace autotune::codegen
