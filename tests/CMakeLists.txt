pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_library(test_main STATIC support/suite.c)
target_include_directories(test_main PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC PkgConfig::CHECK)
headway_strict(test_main)

# Builds NAME.c of the current folder as the ctest suite FOLDER.NAME, linked with the other arguments.
function(headway_add_suite name)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(target test_${folder}_${name})
  add_executable(${target} ${name}.c)
  target_link_libraries(${target} PRIVATE test_main ${ARGN})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  headway_strict(${target})
  # Check's assertions widen to intmax_t and use a GNU comma, inside the caller's own lines.
  target_compile_options(${target} PRIVATE -Wno-pedantic)
  add_test(NAME ${folder}.${name} COMMAND ${target})
endfunction()

if(HEADWAY_BUILD_TOOLS)
  add_subdirectory(sim)
endif()
