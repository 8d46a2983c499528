target_sources(headway PRIVATE pacer.c refresh.c starvation.c)
