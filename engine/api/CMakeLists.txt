target_sources(headway PRIVATE content.c draw.c event.c frame.c resource.c roles.c task.c)
