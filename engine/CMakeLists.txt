target_sources(headway PRIVATE
  config.c drawers.c idle.c input.c lifecycle.c pacer.c present.c refresh.c render_loop.c roles.c
  starvation.c timeline.c updater.c window.c
  api/content.c api/draw.c api/frame.c api/resource.c)

add_subdirectory(profile)
add_subdirectory(tasks)
