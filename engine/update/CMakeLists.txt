target_sources(headway PRIVATE
  canvas.c chunk.c drawers.c hold.c input.c packet.c
  parallel.c timeline.c updater.c)
