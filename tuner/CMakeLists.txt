foreach(folder base trial space store emit)
  add_subdirectory(${folder})
endforeach()
