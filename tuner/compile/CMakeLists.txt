set(in_compiler_process nvrtc.cpp nvrtc_files.cpp standard_headers.cpp nvcc.cpp)
autotune_library(compile autotune_space EXCEPT ${in_compiler_process})
autotune_embed(autotune_compile table_symbols table_symbols.awk)

autotune_program(autotune-compiler main.cpp ${in_compiler_process})
# NVRTC is not linked but found at run time.
target_link_libraries(autotune-compiler PRIVATE autotune_compile CUDA::toolkit ${CMAKE_DL_LIBS})
target_compile_definitions(autotune-compiler PRIVATE AUTOTUNE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
# NVRTC must call the fopen of nvrtc_files.cpp.
target_link_options(autotune-compiler PRIVATE LINKER:--export-dynamic-symbol=fopen,--export-dynamic-symbol=fopen64)

# This build's toolkit is the last place to look for a compiler.
cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
target_compile_definitions(autotune_compile PRIVATE AUTOTUNE_BUILD_TOOLKIT="${toolkit}")
