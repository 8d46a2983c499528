target_sources(headway PRIVATE idle.c present.c render_loop.c window.c)
