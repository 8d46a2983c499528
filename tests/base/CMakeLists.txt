headway_add_suite(memory headway)
headway_add_suite(report headway)
headway_add_suite(sort headway)
