# With --mx, glad keeps its function pointers in a struct, and its only symbols are two loaders.
# Those are renamed, so that a host can link a glad of its own beside the static library.
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
string(JOIN , extensions GL_ARB_clip_control GL_ARB_texture_compression_bptc
  GL_ARB_texture_filter_anisotropic GL_ARB_vertex_attrib_binding GL_EXT_texture_compression_s3tc
  GL_EXT_texture_filter_anisotropic GL_EXT_texture_sRGB GL_ARB_query_buffer_object)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h VERBATIM
  COMMAND ${HEADWAY_GLAD} --quiet --reproducible --api gl:core=3.3
          --extensions ${extensions} --out-path ${glad} c --mx)
set(generated ${glad}/src/gl.c ${glad}/include/glad/gl.h)
add_custom_target(headway_glad DEPENDS ${generated})
add_dependencies(headway headway_glad)
set_source_files_properties(${generated} TARGET_DIRECTORY headway
  PROPERTIES GENERATED ON COMPILE_OPTIONS -w)
target_include_directories(headway SYSTEM PRIVATE ${glad}/include)
target_compile_definitions(headway PRIVATE
  gladLoadGLContext=hw__glad_load gladLoadGLContextUserPtr=hw__glad_load_with_user)

headway_embed(headway prelude.glsl prelude.vert.glsl)
target_sources(headway PRIVATE ${glad}/src/gl.c
  backend.c bindings.c draw.c materials.c meshes.c present.c programs.c read_back.c samplers.c
  shader_text.c targets.c textures.c timers.c uniforms.c vertex_arrays.c
  context/context.c context/framebuffer.c context/headless.c context/hosted.c
  context/state.c context/window.c)

if(HEADWAY_EGL)
  target_sources(headway PRIVATE context/bare_egl.c context/glx.c)
  target_link_libraries(headway PRIVATE OpenGL::EGL ${CMAKE_DL_LIBS})
else()
  target_sources(headway PRIVATE context/bare_glfw.c)
endif()

# macOS has no other kind of core context. Elsewhere it would refuse a hook's wide lines.
target_compile_definitions(headway PRIVATE HW__FORWARD_COMPATIBLE=$<STREQUAL:${HEADWAY_OS},posix>)
