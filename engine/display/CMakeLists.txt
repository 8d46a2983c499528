target_sources(headway PRIVATE
  idle.c loop.c meter.c present.c wake.c window.c)
