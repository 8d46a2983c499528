headway_add_suite(cores headway)
headway_add_suite(handoff headway)
