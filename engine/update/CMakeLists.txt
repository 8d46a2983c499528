target_sources(headway PRIVATE drawers.c input.c timeline.c updater.c)
