pkg_check_modules(GDAL REQUIRED IMPORTED_TARGET gdal)
find_package(Threads REQUIRED)

add_library(sim_fixtures STATIC fixtures.c)
target_link_libraries(sim_fixtures PUBLIC headway_sim PkgConfig::GDAL PkgConfig::CHECK)
headway_strict(sim_fixtures)
target_compile_options(sim_fixtures PRIVATE -Wno-pedantic)

foreach(suite IN ITEMS ground local_only profile real_data route terrain track track_files train weather)
  headway_add_suite(${suite} sim_fixtures Threads::Threads)
  set_tests_properties(sim.${suite} PROPERTIES ENVIRONMENT_MODIFICATION
    "TSAN_OPTIONS=string_append: suppressions='${CMAKE_CURRENT_SOURCE_DIR}/gdal.tsan.supp'")
endforeach()

target_compile_definitions(test_sim_real_data PRIVATE
  REAL_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
set_tests_properties(sim.real_data PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped")
