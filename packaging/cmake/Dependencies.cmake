find_package(Threads REQUIRED)
find_package(Qt6 6.12 REQUIRED COMPONENTS Core Concurrent Gui Network PrintSupport Svg Test Widgets)
find_package(OpenCV 5 REQUIRED COMPONENTS core geometry imgcodecs imgproc)
find_package(SQLite3 REQUIRED)
find_package(nlohmann_json 3.12 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(libdeflate CONFIG REQUIRED)
find_package(libzip REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CURL REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

# Defines the imported target NAME for a library that ships no CMake package.
function(pantomo_find_library name)
  cmake_parse_arguments(arg "" "" "HEADERS;LIBRARIES;SUFFIXES" ${ARGN})
  add_library(${name} INTERFACE IMPORTED)
  foreach(header IN LISTS arg_HEADERS)
    string(MAKE_C_IDENTIFIER ${header}_DIRECTORY variable)
    find_path(${variable} ${header} PATH_SUFFIXES ${arg_SUFFIXES} REQUIRED)
    target_include_directories(${name} INTERFACE ${${variable}})
  endforeach()
  foreach(library IN LISTS arg_LIBRARIES)
    string(MAKE_C_IDENTIFIER ${library}_LIBRARY variable)
    find_library(${variable} NAMES ${library} lib${library}.so.0 REQUIRED)
    target_link_libraries(${name} INTERFACE ${${variable}})
  endforeach()
endfunction()
pantomo_find_library(FreeXL HEADERS freexl.h LIBRARIES freexl)
pantomo_find_library(Poppler HEADERS poppler/cpp/poppler-document.h LIBRARIES poppler-cpp)
pantomo_find_library(GStreamerTag HEADERS gst/tag/tag.h glib.h glibconfig.h LIBRARIES gsttag-1.0 glib-2.0
  SUFFIXES gstreamer-1.0 glib-2.0 lib/glib-2.0/include lib/${CMAKE_LIBRARY_ARCHITECTURE}/glib-2.0/include)

# LibTorch's own package file also links libraries that Pantomo does not use and changes global flags.
find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)
add_library(LibTorch INTERFACE IMPORTED)
target_include_directories(LibTorch INTERFACE ${TORCH_INCLUDE_DIR} ${TORCH_INCLUDE_DIR}/torch/csrc/api/include)
target_link_libraries(LibTorch INTERFACE ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})

# No symbol of LibTorch's CUDA half is named, as it registers itself when it loads. Only the trainer links it.
find_library(TORCH_CUDA_LIBRARY torch_cuda NO_CACHE)
add_library(LibTorchCuda INTERFACE IMPORTED)
if(TORCH_CUDA_LIBRARY)
  target_link_libraries(LibTorchCuda INTERFACE
    "$<IF:$<PLATFORM_ID:Linux>,-Wl$<COMMA>--push-state$<COMMA>--no-as-needed$<COMMA>${TORCH_CUDA_LIBRARY}$<COMMA>--pop-state,${TORCH_CUDA_LIBRARY}>")
endif()

# cpp-httplib's own package file also enables zstd, which would let a client send compressed requests.
find_package(OpenSSL 3 REQUIRED)
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
add_library(CppHttplib INTERFACE IMPORTED)
target_include_directories(CppHttplib INTERFACE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(CppHttplib INTERFACE OpenSSL::SSL Threads::Threads)

find_path(QRCODEGEN_SOURCE_DIR qrcodegen.c PATH_SUFFIXES src/qr-code-generator/c REQUIRED
  DOC "The directory c/ of Project Nayuki's QR Code generator")
add_library(qrcodegen STATIC ${QRCODEGEN_SOURCE_DIR}/qrcodegen.c)
target_include_directories(qrcodegen SYSTEM PUBLIC ${QRCODEGEN_SOURCE_DIR})
set_target_properties(qrcodegen PROPERTIES COMPILE_WARNING_AS_ERROR OFF)

find_path(XLSXWRITER_SOURCE_DIR include/xlsxwriter.h PATH_SUFFIXES src/libxlsxwriter REQUIRED
  DOC "The source directory of libxlsxwriter")
file(GLOB xlsxwriter_sources ${XLSXWRITER_SOURCE_DIR}/src/*.c)
add_library(xlsxwriter STATIC ${xlsxwriter_sources} ${XLSXWRITER_SOURCE_DIR}/third_party/dtoa/emyg_dtoa.c
  ${XLSXWRITER_SOURCE_DIR}/third_party/minizip/ioapi.c ${XLSXWRITER_SOURCE_DIR}/third_party/minizip/zip.c)
target_include_directories(xlsxwriter SYSTEM PUBLIC ${XLSXWRITER_SOURCE_DIR}/include)
# USE_DTOA_LIBRARY formats numbers independently of the locale.
target_compile_definitions(xlsxwriter PRIVATE USE_DTOA_LIBRARY USE_STANDARD_TMPFILE USE_NO_MD5 NOCRYPT NOUNCRYPT)
target_compile_options(xlsxwriter PRIVATE $<IF:$<C_COMPILER_ID:MSVC>,/w,-w>)
target_link_libraries(xlsxwriter PRIVATE ZLIB::ZLIB)
set_target_properties(xlsxwriter PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden COMPILE_WARNING_AS_ERROR OFF)

set(QCUSTOMPLOT_SOURCE_DIR "" CACHE PATH "Folder that holds qcustomplot.h and qcustomplot.cpp")
if(NOT EXISTS ${QCUSTOMPLOT_SOURCE_DIR}/qcustomplot.cpp)
  message(FATAL_ERROR "Set QCUSTOMPLOT_SOURCE_DIR to the folder that holds qcustomplot.h and qcustomplot.cpp")
endif()
add_library(qcustomplot STATIC ${QCUSTOMPLOT_SOURCE_DIR}/qcustomplot.cpp ${QCUSTOMPLOT_SOURCE_DIR}/qcustomplot.h)
target_include_directories(qcustomplot SYSTEM PUBLIC ${QCUSTOMPLOT_SOURCE_DIR})
target_link_libraries(qcustomplot PUBLIC Qt6::Widgets Qt6::PrintSupport)
target_compile_options(qcustomplot PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/w,-w>)
set_target_properties(qcustomplot PROPERTIES AUTOMOC ON UNITY_BUILD ON COMPILE_WARNING_AS_ERROR OFF)
