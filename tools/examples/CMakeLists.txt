# Builds NAME.c as bin/NAME, linked with the library and the other arguments.
function(headway_add_example name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE headway::headway m ${ARGN})
  headway_strict(${name})
endfunction()

headway_add_example(hello)
headway_add_example(streaming)
headway_add_example(voxels)
headway_add_example(tasks)
headway_add_example(policies)
headway_add_example(server Threads::Threads)

add_subdirectory(effects)

pkg_check_modules(HOST_LOOP QUIET IMPORTED_TARGET sdl2 opengl)
if(HOST_LOOP_FOUND)
  headway_add_example(host_loop PkgConfig::HOST_LOOP)
else()
  message(STATUS "Skipping the example host_loop, which needs SDL2")
endif()

pkg_check_modules(MODELS QUIET IMPORTED_TARGET assimp)
if(MODELS_FOUND)
  headway_add_example(models PkgConfig::MODELS dep::stb)
else()
  message(STATUS "Skipping the example models, which needs Assimp")
endif()
