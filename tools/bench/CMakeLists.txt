option(HEADWAY_BENCH_PEERS "Compare with SDL2 and OpenSceneGraph, where they are installed" ON)

add_executable(headway-bench
  json.c loops.c main.c options.c recording.c report.c result.c table.c work.c
  scenarios/cache.c scenarios/parallel.c scenarios/storage.c
  scenarios/custom.c scenarios/events.c scenarios/handoff.c scenarios/idle.c scenarios/latency.c
  scenarios/overlap.c scenarios/peer.c scenarios/peer_world.c scenarios/primitives.c
  scenarios/smoothness.c scenarios/static.c scenarios/streaming.c scenarios/tasks.c
  scenarios/wants.c scenarios/wayland.c)
headway_strict(headway-bench)
headway_embed(headway-bench report.html scenarios/peer.vert.glsl scenarios/peer.frag.glsl)
target_compile_definitions(headway-bench PRIVATE
  BENCH_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION} $<CONFIG>")
target_link_libraries(headway-bench PRIVATE
  headway tools_common glfw dep::jansson dep::stb Threads::Threads m)

if(NOT HEADWAY_BENCH_PEERS)
  return()
endif()

pkg_check_modules(SDL2 IMPORTED_TARGET sdl2)
if(SDL2_FOUND)
  target_compile_definitions(headway-bench PRIVATE BENCH_HAS_SDL2 SDL_MAIN_HANDLED)
  target_link_libraries(headway-bench PRIVATE PkgConfig::SDL2)
endif()

# A sanitizer cannot see OpenSceneGraph's own synchronisation, and would report races in it.
pkg_check_modules(OSG IMPORTED_TARGET openscenegraph-osgViewer gl)
if(OSG_FOUND AND CMAKE_CXX_COMPILER AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  target_sources(headway-bench PRIVATE scenarios/peer_osg.cpp)
  target_compile_definitions(headway-bench PRIVATE BENCH_HAS_OSG)
  target_link_libraries(headway-bench PRIVATE PkgConfig::OSG)
endif()

# The bare loop of `tasks` is a few instructions, and takes half as long again if they happen to
# straddle a cache line.
set_source_files_properties(scenarios/tasks.c PROPERTIES
  COMPILE_OPTIONS "-falign-functions=64;-falign-loops=32")
