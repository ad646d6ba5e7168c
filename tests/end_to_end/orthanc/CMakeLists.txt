pantomo_tests(LABELS pacs LINK pantomo_pacs pantomo_test_dicom Qt6::Network NEEDS pantomo-cli pantomo-engine)
# GCC takes the files of a unity build for headers, in which types of an anonymous namespace would be suspect.
target_compile_options(test-end_to_end_orthanc PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
