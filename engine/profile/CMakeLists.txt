target_sources(headway PRIVATE
  csv.c files.c histogram.c output.c overlay.c profile.c summary.c trace.c watchdog.c)
