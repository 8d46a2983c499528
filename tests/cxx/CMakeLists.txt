add_test(NAME cxx.macros COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/macros.sh ${CMAKE_CXX_COMPILER})

if(IMGUI_FOUND)
  headway_add_suite(imgui.cpp test_studio PkgConfig::IMGUI)
endif()
