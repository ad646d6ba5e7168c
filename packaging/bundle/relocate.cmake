# Makes the programs in FOLDER look for their libraries in ../lib and nowhere else. An INSTALL_RPATH would do that too,
# but CMake would then pad the build's own search path with empty entries, which stand for the working directory.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
foreach(name IN LISTS names)
  file(RPATH_SET FILE ${FOLDER}/${name} NEW_RPATH "$ORIGIN/../lib")
endforeach()
