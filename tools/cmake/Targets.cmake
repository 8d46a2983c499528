# What every target of the project has in common.

if(WIN32 AND (HEADWAY_BUILD_TOOLS OR HEADWAY_BUILD_TESTS))
  enable_language(RC)
  # Resource 1 of type 24 is a program's manifest.
  file(CONFIGURE OUTPUT manifest.rc CONTENT "1 24 \"${CMAKE_CURRENT_LIST_DIR}/utf8.manifest\"\n")
  add_library(headway_manifest OBJECT ${PROJECT_BINARY_DIR}/manifest.rc)
endif()

# Strict C11 or C++20, and the project's warnings. Private, so that nothing reaches a host's own targets.
function(headway_strict target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    CXX_STANDARD 20 CXX_EXTENSIONS OFF)
  target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wconversion -Wshadow -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wpedantic -Wstrict-prototypes -Wmissing-prototypes>
    $<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers> # descriptors leave fields out
    $<$<BOOL:${HEADWAY_WERROR}>:-Werror>)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64 _WIN32_WINNT=0x0a00)
    # MinGW's isfinite and isnan convert their argument in branches that are never taken.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE" AND CMAKE_C_FLAGS MATCHES "-fsanitize")
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/sanitizers.c)
  endif()
  if(type STREQUAL "EXECUTABLE" AND WIN32)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:headway_manifest>)
  endif()
endfunction()

# Compiles files into `target`. Each gets a header, "embedded/NAME.h", that defines the static,
# zero-terminated array NAME: the file's name with '_' for punctuation (sky.frag.glsl: sky_frag_glsl).
function(headway_embed target)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/${target}_generated)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedFile.cmake)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    set(header ${root}/embedded/${name}.h)
    add_custom_command(OUTPUT ${header} DEPENDS ${file} ${script} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${header} -DNAME=${name} -P ${script})
    # A custom command is seen only by targets of its own folder, which `target` need not be.
    add_custom_target(${target}_${name} DEPENDS ${header})
    add_dependencies(${target} ${target}_${name})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${root})
endfunction()
