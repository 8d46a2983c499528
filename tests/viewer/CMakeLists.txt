# These write GIS files, and run shell scripts.
if(NOT HEADWAY_GIS OR NOT LINUX)
  return()
endif()

headway_add_fixture(program test_fixtures dep::jansson dep::stb)
target_compile_definitions(test_program PRIVATE
  VIEWER_FOLDER="$<TARGET_FILE_DIR:headway-viewer>" HELPER_FOLDER="$<TARGET_FILE_DIR:close_window>")
add_dependencies(test_program headway-viewer close_window drop_file)

headway_add_suite(game headway_viewer_core test_fixtures)
headway_add_suite(command test_program)
headway_add_suite(films test_program)
headway_add_suite(pictures test_program)
headway_add_suite(route test_program test_route_writer)
headway_add_suite(scenery test_program)
headway_add_suite(window ON_DISPLAY test_program test_route_writer)
