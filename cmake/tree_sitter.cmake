# Builds dowser_tree_sitter: the parser's runtime and the grammars that scan/ reads.

dowser_npm_package(runtime tree-sitter@0.25.1
  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3 vendor/tree-sitter/lib)
dowser_npm_package(go tree-sitter-go@0.25.0
  f7265544d6b297797dc3675c02b76fb182c177ce29fda10ac1f36e9ab33fd90e src)
dowser_npm_package(java tree-sitter-java@0.23.5
  6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6 src)
dowser_npm_package(python tree-sitter-python@0.25.0
  63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096 src)
dowser_npm_package(typescript tree-sitter-typescript@0.23.2
  0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 common tsx/src typescript/src)

set(runtime ${runtime}/vendor/tree-sitter/lib)
add_library(dowser_tree_sitter STATIC ${runtime}/src/lib.c)
set_source_files_properties(${runtime}/src/lib.c PROPERTIES INCLUDE_DIRECTORIES ${runtime}/src)
target_include_directories(dowser_tree_sitter SYSTEM PUBLIC ${runtime}/include)
set_target_properties(dowser_tree_sitter PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
# Parsing is most of a scan's time, in a debug build too.
target_compile_options(dowser_tree_sitter PRIVATE -O3)
# By default GCC leaves the parser's small helpers out of line, which costs a tenth of that time.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(${runtime}/src/lib.c PROPERTIES COMPILE_OPTIONS
    "-finline-limit=3000;--param=inline-unit-growth=400;--param=large-function-growth=400")
endif()

foreach(grammar ${go} ${java} ${python} ${typescript}/tsx ${typescript}/typescript)
  file(GLOB sources ${grammar}/src/*.c)
  target_sources(dowser_tree_sitter PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES INCLUDE_DIRECTORIES ${grammar}/src)
endforeach()
