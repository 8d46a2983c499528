target_include_directories(headway SYSTEM PRIVATE ${HEADWAY_CGLM_INCLUDE} ${HEADWAY_STB_INCLUDE})
target_sources(headway PRIVATE
  device/spec.c
  resources/batch.c resources/batch_plan.c
  resources/builtins.c resources/commands.c resources/edits.c resources/mipmap.c
  resources/read_back.c resources/resources.c resources/transfer.c resources/uploads.c
  record/batches.c record/camera.c record/groups.c record/merge.c record/passes.c
  record/recorder.c record/sorter.c
  text/font.c text/glyphs.c text/text.c
  window/virtual.c
  null/display.c null/null_backend.c)
configure_file(${HEADWAY_FONT} font.ttf COPYONLY)
headway_embed(headway ${CMAKE_CURRENT_BINARY_DIR}/font.ttf
  resources/lit.frag.glsl resources/surface.vert.glsl resources/unlit.frag.glsl
  text/text.frag.glsl text/text.vert.glsl)

if(HEADWAY_GL)
  add_subdirectory(window)
  add_subdirectory(gl)
else()
  target_sources(headway PRIVATE null/without_gl.c)
endif()
