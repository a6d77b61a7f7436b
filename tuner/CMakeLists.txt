foreach(folder base trial space search compile worker gpu store tuning emit init cli)
  add_subdirectory(${folder})
endforeach()
