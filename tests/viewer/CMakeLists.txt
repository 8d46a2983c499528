pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)

add_library(viewer_program STATIC program.c)
target_link_libraries(viewer_program PUBLIC sim_fixtures PkgConfig::JANSSON PkgConfig::STB)
target_compile_definitions(viewer_program PRIVATE
  VIEWER_FOLDER="$<TARGET_FILE_DIR:headway-viewer>" HELPER_FOLDER="$<TARGET_FILE_DIR:close_window>")
add_dependencies(viewer_program headway-viewer close_window)
headway_strict(viewer_program)
target_compile_options(viewer_program PRIVATE -Wno-pedantic)

headway_add_suite(game headway_viewer_core sim_fixtures)
headway_add_suite(command viewer_program)
headway_add_suite(pictures viewer_program)
headway_add_suite(window ON_DISPLAY viewer_program)
set_tests_properties(viewer.game viewer.command viewer.pictures viewer.window
  PROPERTIES ENVIRONMENT_MODIFICATION
  "TSAN_OPTIONS=string_append: suppressions='${CMAKE_CURRENT_SOURCE_DIR}/../sim/gdal.tsan.supp'")
