find_package(CUDAToolkit 13.0 REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(Eigen3 3.4 CONFIG REQUIRED)

set(Boost_USE_STATIC_LIBS ${AUTOTUNE_STATIC})
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

# These libraries' own CMake packages offer no choice between the static and the shared build.
function(autotune_find_library name header)
  if(AUTOTUNE_STATIC)
    set(archive lib${name}.a)
  endif()
  find_library(AUTOTUNE_${name}_LIBRARY NAMES ${archive} ${name} REQUIRED)
  find_path(AUTOTUNE_${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(autotune::${name} UNKNOWN IMPORTED)
  set_target_properties(autotune::${name} PROPERTIES
    IMPORTED_LOCATION ${AUTOTUNE_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${AUTOTUNE_${name}_INCLUDE_DIR})
endfunction()

autotune_find_library(yaml-cpp yaml-cpp/yaml.h)
autotune_find_library(sqlite3 sqlite3.h)
autotune_find_library(xxhash xxhash.h)
autotune_find_library(z zlib.h)

if(AUTOTUNE_STATIC)
  set(AUTOTUNE_FMT fmt::fmt-header-only)
else()
  set(AUTOTUNE_FMT fmt::fmt)
endif()
