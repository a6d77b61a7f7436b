autotune_library(compile autotune_space EXCEPT nvrtc.cpp)

autotune_program(autotune-compiler main.cpp nvrtc.cpp)
# NVRTC is not linked but found at run time. This build's toolkit is the last place to look.
cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
target_compile_definitions(autotune-compiler PRIVATE
  AUTOTUNE_BUILD_TOOLKIT="${toolkit}" AUTOTUNE_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
target_link_libraries(autotune-compiler PRIVATE autotune_compile CUDA::toolkit ${CMAKE_DL_LIBS})
