# Third-party libraries, as the target dowser_libraries.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem)

add_library(dowser_libraries INTERFACE)
target_include_directories(dowser_libraries INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(dowser_libraries INTERFACE
  BOOST_ASIO_DISABLE_CO_AWAIT BOOST_ASIO_NO_DEPRECATED BOOST_BEAST_USE_STD_STRING_VIEW
  RAPIDJSON_HAS_STDSTRING=1
  # Packing flags into pointers stalls the processor at the end of each object.
  RAPIDJSON_48BITPOINTER_OPTIMIZATION=0)

# These are used as headers alone.
foreach(header CLI/CLI.hpp protozero/pbf_reader.hpp rapidjson/document.h)
  string(MAKE_C_IDENTIFIER "INCLUDE_${header}" folder)
  find_path(${folder} ${header} REQUIRED)
  target_include_directories(dowser_libraries SYSTEM INTERFACE ${${folder}})
endforeach()

set(abseil btree cleanup flat_hash_map flat_hash_set node_hash_map hash int128 random_random status
  statusor str_format strings time)
set(without_cmake_package libnghttp2 yaml-0.1)

if(DOWSER_STATIC)
  # Debian's CMake packages name only the shared libraries, so the static ones are linked by name.
  list(TRANSFORM abseil PREPEND absl_)
  pkg_check_modules(LIBS REQUIRED ${abseil} ${without_cmake_package} protobuf pugixml zlib)
  set(linked ${LIBS_STATIC_LIBRARIES} boost_filesystem)
  list(REMOVE_DUPLICATES linked)
  target_include_directories(dowser_libraries SYSTEM INTERFACE
    ${LIBS_INCLUDE_DIRS} ${Boost_INCLUDE_DIRS})
  target_link_directories(dowser_libraries INTERFACE ${LIBS_LIBRARY_DIRS})
  target_link_libraries(dowser_libraries INTERFACE
    -Wl,--start-group ${linked} -Wl,--end-group Threads::Threads)
else()
  find_package(absl CONFIG REQUIRED)
  find_package(pugixml CONFIG REQUIRED)
  find_package(ZLIB REQUIRED)
  # Only protobuf's own package knows what its current releases need. Debian's 3.21 has none.
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE REQUIRED)
  endif()
  pkg_check_modules(OTHER_LIBS REQUIRED IMPORTED_TARGET ${without_cmake_package})
  list(TRANSFORM abseil PREPEND absl::)
  target_link_libraries(dowser_libraries INTERFACE ${abseil} Boost::filesystem pugixml::pugixml
    protobuf::libprotobuf PkgConfig::OTHER_LIBS Threads::Threads ZLIB::ZLIB)
endif()
