pantomo_tests(LINK pantomo_pacs pantomo_housekeeping pantomo_test_dicom pantomo_test_project Qt6::Network)
# GCC takes the files of a unity build for headers, in which types of an anonymous namespace would be suspect.
target_compile_options(test-pacs PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
