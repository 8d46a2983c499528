headway_add_suite(camera headway)
foreach(name refusals resources sorting text)
  headway_add_suite(${name} test_rig)
endforeach()
