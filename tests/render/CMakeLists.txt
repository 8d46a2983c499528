headway_add_suite(camera headway)
foreach(name batches refusals resources sorting text)
  headway_add_suite(${name} test_rig)
endforeach()
