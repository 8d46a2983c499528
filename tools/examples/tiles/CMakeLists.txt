pkg_check_modules(TILES QUIET IMPORTED_TARGET GLOBAL assimp>=5.1 jansson stb zlib)
if(NOT TILES_FOUND OR NOT IMGUI_FOUND)
  message(STATUS "Skipping the example tiles, which needs C++, Dear ImGui, Assimp, Jansson and zlib")
  return()
endif()

add_executable(tiles geometry.cpp library.cpp main.cpp model.cpp selection.cpp storage.cpp tileset.cpp)
target_link_libraries(tiles PRIVATE headway::headway PkgConfig::IMGUI PkgConfig::TILES Threads::Threads)
headway_strict(tiles)
