# From the bottom up: a folder includes only those before it, which tests/structure enforces.
foreach(folder base trial expr space t1 reader search compile worker gpu records store selection measure checks
               analysis tuning codegen report init fleet cli)
  add_subdirectory(${folder})
endforeach()
