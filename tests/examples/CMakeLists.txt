# Runs an example that needs no window, and matches what it prints.
function(expect_output example pattern)
  add_test(NAME examples.${example} COMMAND ${example})
  set_tests_properties(examples.${example} PROPERTIES
    PASS_REGULAR_EXPRESSION "${pattern}" FAIL_REGULAR_EXPRESSION "headway:|Sanitizer")
endfunction()

expect_output(server "player 0 reaches zone 0.*player 0 reaches zone 3.*6 journeys, 4 zones")
expect_output(tasks "brake.*stopped.*doors open.*chime.*doors closed.*leave.*at line speed")
expect_output(policies "OVERRIDE\n  A [^\n]*stopped\n  B [^\n]*discarded\n  C [^\n]*completed")

# A suite that runs the example of its name headless, from the example's own objects. See stage.h.
function(add_staged_suite file)
  cmake_path(GET file STEM example)
  get_target_property(libraries ${example} LINK_LIBRARIES)
  headway_add_suite(${file} test_stage ${libraries})
  target_sources(test_examples_${example} PRIVATE
    $<FILTER:$<TARGET_OBJECTS:${example}>,EXCLUDE,/sanitizers[^/]*$>)
  headway_wrap(test_examples_${example} main hw_engine_create hw_engine_run)
endfunction()

headway_add_fixture(stage test_studio)
add_staged_suite(effects)
add_staged_suite(million)
if(TARGET tiles)
  add_staged_suite(tiles)
endif()

if(NOT LINUX)
  return()
endif()

add_executable(await_color await_color.c)
target_link_libraries(await_color PRIVATE X11::X11 m)
set_target_properties(await_color PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
headway_strict(await_color)

foreach(example hello host_loop streaming voxels models)
  if(TARGET ${example})
    add_test(NAME examples.${example}
      COMMAND ${WITH_DISPLAY} ${CMAKE_CURRENT_SOURCE_DIR}/play.sh $<TARGET_FILE:${example}>
              $<TARGET_FILE:await_color> $<TARGET_FILE:close_window>)
  endif()
endforeach()
