target_sources(headway PRIVATE
  batch.c boundary.c content.c draw.c engine.c event.c frame.c resource.c task.c window.c)
