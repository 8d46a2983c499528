add_library(test_route_writer STATIC sample.c writer.c)
target_include_directories(test_route_writer PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_route_writer PRIVATE m test_main ZLIB::ZLIB)
headway_strict(test_route_writer)

add_executable(write_sample write_sample.c)
target_link_libraries(write_sample PRIVATE test_route_writer)
set_target_properties(write_sample PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
headway_strict(write_sample)

headway_add_fixture(route_fixture headway_msts test_route_writer)
headway_add_suite(faults test_route_fixture)
headway_add_suite(formats test_route_fixture)
headway_add_suite(journeys test_route_fixture)
headway_add_suite(real_data test_route_fixture dep::jansson)
target_compile_definitions(test_msts_real_data PRIVATE
  REAL_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
set_tests_properties(msts.real_data PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped")

# The fuzzers come with the AddressSanitizer build, and have their own instrumented readers.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_FLAGS MATCHES "-fsanitize=address")
  get_target_property(sources headway_msts SOURCES)
  list(TRANSFORM sources REPLACE "^.*/sim/msts/" "")
  list(FILTER sources INCLUDE REGEX "^(files|syntax|formats)/")
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/sim/msts/)
  add_library(fuzzed_readers STATIC ${sources})
  target_link_libraries(fuzzed_readers PUBLIC headway_rail ZLIB::ZLIB)
  target_compile_options(fuzzed_readers PUBLIC -fsanitize=fuzzer-no-link,float-cast-overflow)
  headway_strict(fuzzed_readers)

  foreach(family IN ITEMS container text binary texture)
    add_executable(fuzz_${family} fuzz/targets.c)
    target_compile_definitions(fuzz_${family} PRIVATE FAMILY=fuzz_${family})
    target_link_libraries(fuzz_${family} PRIVATE fuzzed_readers -fsanitize=fuzzer)
    set_target_properties(fuzz_${family} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    headway_wrap(fuzz_${family} msts_os_read)
    headway_strict(fuzz_${family})
    add_test(NAME msts.fuzz_${family}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run.sh ${PROJECT_BINARY_DIR} ${family} 2)
  endforeach()
else()
  # So that the entry point is compiled, and clang-tidy finds it, in every build.
  add_library(fuzz_entry OBJECT fuzz/targets.c)
  target_link_libraries(fuzz_entry PRIVATE headway_msts)
  headway_strict(fuzz_entry)
endif()
