# Compiler settings, and the functions that turn a source folder into a target.

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

add_compile_options(-ffunction-sections -fdata-sections)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Bytes compare, and sums round, as they do on x86.
  add_compile_options(-fsigned-char -ffp-contract=off)
endif()
if(DOWSER_STATIC)
  # A static program has fixed addresses, and code that knows so is smaller and quicker.
  add_compile_options(-fno-pie)
  add_link_options(-no-pie)
endif()
if(DOWSER_SANITIZE)
  add_compile_options(-g1 -fsanitize=${DOWSER_SANITIZE})
  add_link_options(-fsanitize=${DOWSER_SANITIZE})
endif()

add_library(dowser_warnings INTERFACE)
target_compile_options(dowser_warnings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers
  # GCC 12 reports these falsely inside std::string and std::optional (GCC bugs 105329, 80635).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
  # In a unity build GCC takes each source file for a header.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
  $<$<BOOL:${DOWSER_WERROR}>:-Werror>)

if(DOWSER_POSIX)
  set(unused_os_form linux)
else()
  set(unused_os_form posix)
endif()

# Adds every .cc file under `folder` to `target`. In a unity build each folder is one unit.
function(dowser_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$|/base/os/${unused_os_form}/")
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${parent} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes the library dowser_`folder`, which stands on the remaining arguments.
function(dowser_layer folder)
  add_library(dowser_${folder} STATIC)
  dowser_add_sources(dowser_${folder} ${PROJECT_SOURCE_DIR}/${folder})
  target_link_libraries(dowser_${folder} PUBLIC ${ARGN} PRIVATE dowser_warnings)
endfunction()
