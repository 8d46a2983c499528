find_path(HEADWAY_CGLM_INCLUDE cglm/cglm.h REQUIRED)
find_path(HEADWAY_STB_INCLUDE stb/stb_truetype.h REQUIRED)
find_file(HEADWAY_FONT DejaVuSans.ttf REQUIRED
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF truetype)

target_include_directories(headway SYSTEM PRIVATE ${HEADWAY_CGLM_INCLUDE} ${HEADWAY_STB_INCLUDE})
target_sources(headway PRIVATE
  batcher.c builtins.c camera.c commands.c edits.c font.c glyphs.c mipmap.c passes.c read_back.c
  recorder.c resources.c shape.c text.c transfer.c uploads.c null/null_backend.c)
headway_embed(headway ${HEADWAY_FONT}
  shaders/lit.frag.glsl shaders/surface.vert.glsl shaders/unlit.frag.glsl
  shaders/text.frag.glsl shaders/text.vert.glsl)

add_subdirectory(gl)
