headway_add_suite(figures headway tools_common m)
target_sources(test_bench_figures PRIVATE
  ${PROJECT_SOURCE_DIR}/tools/bench/recording.c ${PROJECT_SOURCE_DIR}/tools/bench/result.c
  ${PROJECT_SOURCE_DIR}/tools/bench/work.c)

if(NOT LINUX)
  return()
endif()

headway_add_suite(command ON_DISPLAY dep::jansson)
target_compile_definitions(test_bench_command PRIVATE BENCH_PATH="$<TARGET_FILE:headway-bench>")
add_dependencies(test_bench_command headway-bench)

add_test(NAME bench.publish COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/publish.sh)
