# Settings common to every target of this project.
function(autotune_configure target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -Wno-missing-field-initializers>
    $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${AUTOTUNE_WERROR}>>:-Werror>
    # GCC 12 warns falsely of overlaps inside std::string.
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${AUTOTUNE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# autotune_library(NAME LIBRARY... [EXCEPT FILE...]): the sources of tuner/NAME, less main.cpp, as autotune_NAME.
function(autotune_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXCEPT)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources main.cpp ${arg_EXCEPT})
  add_library(autotune_${name} STATIC ${sources})
  target_include_directories(autotune_${name} PUBLIC ${PROJECT_SOURCE_DIR}/tuner)
  target_link_libraries(autotune_${name} PUBLIC ${arg_UNPARSED_ARGUMENTS})
  autotune_configure(autotune_${name})
endfunction()

# autotune_program(NAME FILE...): one of the programs that make up the product.
function(autotune_program name)
  add_executable(${name} ${ARGN})
  autotune_configure(${name})
endfunction()

# autotune_embed(TARGET NAME FILE): "embedded/NAME.hpp" gives FILE's bytes as autotune::embedded::NAME.
function(autotune_embed target name file)
  set(folder ${PROJECT_BINARY_DIR}/generated)
  set(header ${folder}/embedded/${name}.hpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  cmake_path(ABSOLUTE_PATH file)
  add_custom_command(OUTPUT ${header} DEPENDS ${file} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${header} -P ${script})
  target_sources(${target} PRIVATE ${header})
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
