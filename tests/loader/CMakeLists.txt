headway_add_fixture(tiles test_rig)

headway_add_suite(budget headway)
headway_add_suite(eviction test_tiles)
headway_add_suite(holds test_tiles)
headway_add_suite(loading test_tiles)
headway_add_suite(order test_rig)
headway_add_suite(priority test_rig)
headway_wrap(test_loader_priority hw__cores_are_contended hw__priority_is_lowest)
