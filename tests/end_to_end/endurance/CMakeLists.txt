pantomo_tests(LINK pantomo_test_project NEEDS pantomo-cli pantomo-engine)

# The models of each format, which are mostly zeros, lie packed beside its other fixtures.
file(GLOB packs CONFIGURE_DEPENDS fixtures/*/models.tar.xz)
foreach(pack IN LISTS packs)
  cmake_path(GET pack PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  file(ARCHIVE_EXTRACT INPUT ${pack} DESTINATION ${PROJECT_BINARY_DIR}/fixtures/${name})
endforeach()
