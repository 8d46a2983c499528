headway_add_suite(names headway_rail)

# The fixtures write their files through GDAL.
if(NOT HEADWAY_GIS OR NOT LINUX)
  return()
endif()

headway_add_fixture(fixtures headway_sim dep::gdal)

foreach(suite IN ITEMS ground features formats imagery local_only logs map not_heights profile
    real_data reversals route terrain track track_files train weather)
  headway_add_suite(${suite} test_fixtures Threads::Threads)
endforeach()

target_compile_definitions(test_sim_real_data PRIVATE
  REAL_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
set_tests_properties(sim.real_data PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped")
