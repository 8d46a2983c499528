target_sources(headway PRIVATE
  canvas.c drawers.c hold.c input.c packet.c timeline.c updater.c)
