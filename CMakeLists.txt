cmake_minimum_required(VERSION 3.22)
project(dowser VERSION 0.2.0 LANGUAGES C CXX)

option(DOWSER_TESTS "Build the tests" OFF)
option(DOWSER_WERROR "Treat compiler warnings as errors" OFF)
set(DOWSER_SANITIZE "" CACHE STRING "The sanitizers to build with, as -fsanitize takes them")
set(DOWSER_GOOGLEAPIS "" CACHE PATH "A googleapis checkout, used instead of npm's google-proto-files")

include(CMakeDependentOption)
string(COMPARE EQUAL ${CMAKE_SYSTEM_NAME} Linux for_linux)
cmake_dependent_option(DOWSER_STATIC "Link one static program, which needs Debian's libraries" ON
  "for_linux;NOT DOWSER_SANITIZE" OFF)
cmake_dependent_option(DOWSER_POSIX "Use base/os/posix/, as macOS does, and not base/os/linux/" OFF
  for_linux ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Most of a file's time goes into library headers, so each folder is compiled as one unit.
option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Only a source archive has this folder. It holds what a checkout's build takes from npm.
set(third_party ${PROJECT_SOURCE_DIR}/third_party)

include(cmake/toolchain.cmake)
include(cmake/libraries.cmake)
include(cmake/npm_package.cmake)
include(cmake/datastore_protos.cmake)
include(cmake/tree_sitter.cmake)
include(cmake/console.cmake)

# Each layer may include only itself and the layers it links.
dowser_layer(base dowser_libraries)
dowser_layer(suggest dowser_base)
dowser_layer(emulator dowser_suggest dowser_protos)
dowser_layer(observe dowser_emulator)
dowser_layer(persistence dowser_observe)
dowser_layer(web dowser_persistence dowser_console)
dowser_layer(server dowser_web)
dowser_layer(scan dowser_emulator dowser_tree_sitter)
dowser_layer(cli dowser_server dowser_scan)

add_executable(dowser cli/main.cc)
target_link_libraries(dowser PRIVATE dowser_cli dowser_warnings)
target_compile_definitions(dowser PRIVATE DOWSER_VERSION="${PROJECT_VERSION}")
if(DOWSER_STATIC)
  include(cmake/static_link.cmake)
endif()
install(TARGETS dowser)

if(DOWSER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
