// A record holds the registers and shared memory of the code that was measured. Another toolkit, or other
// options, may give a row other machine code, and with it another time.
#pragma once

#include <string>
#include <vector>

#include "compile/pool.hpp"
#include "records/record.hpp"
#include "space/space.hpp"

namespace autotune {

/// Compiles the record's rows with the local nvcc, unless that is what measured them. Returns a warning for
/// each that gets another occupancy or starts to spill. `file` must be what the record was made from, apart
/// from its build settings. Without nvcc there is nothing to warn of.
std::vector<std::string> toolkit_warnings(CompilePool& pool, const SpaceFile& file, const Record& record);

}  // namespace autotune
