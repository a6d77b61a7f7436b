foreach(folder base trial space search compile worker gpu store tuning emit cli)
  add_subdirectory(${folder})
endforeach()
