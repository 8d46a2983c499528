headway_add_suite(figures headway m)
target_sources(test_bench_figures PRIVATE
  ${PROJECT_SOURCE_DIR}/tools/bench/recording.c ${PROJECT_SOURCE_DIR}/tools/bench/result.c
  ${PROJECT_SOURCE_DIR}/tools/bench/work.c)

headway_add_suite(command ON_DISPLAY PkgConfig::JANSSON)
target_compile_definitions(test_bench_command PRIVATE BENCH_PATH="$<TARGET_FILE:headway-bench>")
add_dependencies(test_bench_command headway-bench)
