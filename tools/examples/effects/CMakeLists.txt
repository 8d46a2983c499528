add_executable(effects main.c)
target_link_libraries(effects PRIVATE headway::headway m)
headway_strict(effects)
headway_embed(effects
  surface.vert.glsl surface.frag.glsl screen.vert.glsl sky.frag.glsl post.frag.glsl)
