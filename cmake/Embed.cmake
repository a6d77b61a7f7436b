# Writes the bytes of INPUT to the header OUTPUT, as the string_view autotune::embedded::NAME.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
file(WRITE ${OUTPUT} "#pragma once
#include <string_view>
namespace autotune::embedded {
alignas(16) inline constexpr char ${NAME}_bytes[] = \"${escaped}\";
inline constexpr std::string_view ${NAME}{${NAME}_bytes, sizeof ${NAME}_bytes - 1};
}
")
