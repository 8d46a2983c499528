find_path(HEADWAY_CGLM_INCLUDE cglm/cglm.h REQUIRED)
find_path(HEADWAY_STB_INCLUDE stb/stb_truetype.h REQUIRED)
find_file(HEADWAY_FONT DejaVuSans.ttf REQUIRED
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF truetype)

target_include_directories(headway SYSTEM PRIVATE ${HEADWAY_CGLM_INCLUDE} ${HEADWAY_STB_INCLUDE})
target_sources(headway PRIVATE
  device/spec.c
  resources/batch.c resources/batch_plan.c
  resources/builtins.c resources/commands.c resources/edits.c resources/mipmap.c
  resources/read_back.c resources/resources.c resources/transfer.c resources/uploads.c
  record/batches.c record/camera.c record/groups.c record/merge.c record/passes.c
  record/recorder.c record/sorter.c
  text/font.c text/glyphs.c text/text.c
  null/display.c null/null_backend.c)
headway_embed(headway ${HEADWAY_FONT}
  resources/lit.frag.glsl resources/surface.vert.glsl resources/unlit.frag.glsl
  text/text.frag.glsl text/text.vert.glsl)

add_subdirectory(window)
add_subdirectory(gl)
