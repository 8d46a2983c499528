target_sources(headway PRIVATE arena.c array.c memory.c names.c network.c pool.c repeats.c report.c sort.c)
