#pragma once

#include <string>
#include <vector>

#include "records/record.hpp"
#include "report/reproducer.hpp"

namespace autotune {

/// One HTML page that needs no other file, from the records and the trials under `out`. Its parts are in
/// page/.
std::string report_page(const fs::path& out, const std::vector<Record>& records,
                        const Reproducer& reproducer);

}  // namespace autotune
