# Each directory with a CMakeLists.txt is one target. Its sources are globbed and compiled as one translation unit
# per directory, so names in anonymous namespaces must be unique within a directory.

function(pantomo_add_subdirectories parent)
  file(GLOB_RECURSE lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH directory)
    add_subdirectory(${directory})
  endforeach()
endfunction()

function(pantomo_set_options target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                                             -fno-semantic-interposition
                                             $<$<CXX_COMPILER_ID:Clang>:-Wno-missing-braces>)
    target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
  endif()
endfunction()

# Builds packaging/cmake/precompiled/NAME.h once, for every target that names it as HEADERS. Those targets get the
# include paths and definitions of the given libraries, but do not link them.
function(pantomo_precompiled_header name)
  set(target pantomo_precompiled_${name})
  add_library(${target}_usage INTERFACE)
  foreach(library IN LISTS ARGN)
    target_link_libraries(${target}_usage INTERFACE $<COMPILE_ONLY:${library}>)
  endforeach()
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_link_libraries(${target} PRIVATE ${target}_usage)
  target_include_directories(${target}_usage INTERFACE ${PROJECT_SOURCE_DIR})
  target_precompile_headers(${target} PRIVATE <packaging/cmake/precompiled/${name}.h>)
  pantomo_set_options(${target})
endfunction()

set(standard_libraries nlohmann_json::nlohmann_json opencv_core)
set(qt_libraries ${standard_libraries} Qt6::Concurrent Qt6::Network Qt6::Widgets)
pantomo_precompiled_header(standard ${standard_libraries})
pantomo_precompiled_header(qt ${qt_libraries})
pantomo_precompiled_header(torch ${standard_libraries} LibTorch)
if(BUILD_TESTING)
  # Qt adds definitions that differ in each directory, which would invalidate the precompiled header.
  set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)
  pantomo_precompiled_header(test ${qt_libraries} Qt6::Test)
  target_compile_options(pantomo_precompiled_test_usage INTERFACE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
endif()

# Shared by the functions below.
#   HEADERS      the precompiled header: standard (the default), qt, torch or test
#   DIRECTORIES  subdirectories whose sources belong to this target
#   LINK         libraries
#   MOC          the target has Q_OBJECT classes
#   HOT          the target has numerical loops, which are optimised in development builds too
function(pantomo_configure_target target)
  cmake_parse_arguments(arg "MOC;HOT" "HEADERS" "DIRECTORIES;LINK" ${ARGN})
  foreach(directory . ${arg_DIRECTORIES})
    cmake_path(ABSOLUTE_PATH directory NORMALIZE OUTPUT_VARIABLE path)
    file(GLOB sources CONFIGURE_DEPENDS ${path}/*.cpp ${path}/*.h)
    target_sources(${target} PRIVATE ${sources})
    string(REPLACE . root group ${directory})
    string(MAKE_C_IDENTIFIER ${group} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ${arg_LINK})
  set_target_properties(${target} PROPERTIES AUTOMOC ${arg_MOC} UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    AUTOGEN_ORIGIN_DEPENDS OFF UNITY_BUILD_RELOCATABLE ON)
  if(NOT arg_HEADERS)
    set(arg_HEADERS standard)
  endif()
  target_link_libraries(${target} PRIVATE pantomo_precompiled_${arg_HEADERS}_usage)
  pantomo_set_options(${target})
  if(arg_MOC) # Qt's meta-type code tests on purpose whether forward-declared types are complete
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-sfinae-incomplete>)
  endif()
  if(arg_HOT AND CMAKE_BUILD_TYPE STREQUAL "Development")
    target_compile_options(${target} PRIVATE -O1) # the precompiled headers are only valid without optimisation
  else()
    target_precompile_headers(${target} REUSE_FROM pantomo_precompiled_${arg_HEADERS})
  endif()
endfunction()

function(pantomo_library name)
  add_library(pantomo_${name} STATIC)
  pantomo_configure_target(pantomo_${name} ${ARGN})
endfunction()

function(pantomo_program name)
  add_executable(${name})
  pantomo_configure_target(${name} ${ARGN})
endfunction()

# Every library of core/features, which together link all of core that needs no LibTorch.
function(pantomo_feature_libraries result)
  file(GLOB_RECURSE lists ${PROJECT_SOURCE_DIR}/core/features/*/CMakeLists.txt)
  set(libraries)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH directory)
    get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
    list(APPEND libraries ${targets})
  endforeach()
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()

# One test program for the directory, and one CTest entry for each *_test.cpp in it. The name is the directory's path
# under tests/, without core/ and features/: tests/core/features/study gives test-study and the tests study.SUBJECT.
#   NEEDS   programs that the tests start
#   SERIAL  subjects that use every core
function(pantomo_tests)
  cmake_parse_arguments(arg "" "" "LABELS;LINK;NEEDS;SERIAL" ${ARGN})
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/tests OUTPUT_VARIABLE name)
  string(REGEX REPLACE "^core/(features/)?" "" name ${name})
  string(REPLACE / _ name ${name})
  set(target test-${name})
  pantomo_program(${target} MOC HEADERS test LINK pantomo_test_support ${arg_LINK})
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/mocs_compilation.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON) # it is empty, as each test includes its own moc file
  if(arg_NEEDS)
    add_dependencies(${target} ${arg_NEEDS})
  endif()
  file(GLOB files CONFIGURE_DEPENDS *_test.cpp)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    string(REGEX REPLACE "_test$" "" subject ${stem})
    add_test(NAME ${name}.${subject} COMMAND ${target} ${stem})
    set_tests_properties(${name}.${subject} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77 LABELS "${arg_LABELS}"
      ENVIRONMENT "QTEST_FUNCTION_TIMEOUT=900000;QTEST_DISABLE_STACK_DUMP=1") # CTest's timeout applies instead
    if(subject IN_LIST arg_SERIAL)
      set_tests_properties(${name}.${subject} PROPERTIES RUN_SERIAL ON)
    endif()
  endforeach()
endfunction()
