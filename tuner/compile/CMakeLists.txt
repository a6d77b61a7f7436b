autotune_library(compile autotune_space EXCEPT nvrtc.cpp)

autotune_program(autotune-compiler main.cpp nvrtc.cpp)
# NVRTC loads its builtins by name, which only the older kind of run path helps to find.
target_link_options(autotune-compiler PRIVATE LINKER:--disable-new-dtags)
# CUDA::nvrtc would bring in the driver's library, without which this program must start.
target_link_libraries(autotune-compiler PRIVATE autotune_compile CUDA::toolkit ${CUDA_nvrtc_LIBRARY} ${CMAKE_DL_LIBS})
