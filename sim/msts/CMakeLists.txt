add_library(headway_msts STATIC
  files/names.c files/os.c files/tree.c files/warnings.c
  syntax/binary.c syntax/container.c syntax/reader.c syntax/text.c
  formats/activity.c formats/consist.c formats/database.c formats/objects.c formats/path.c
  formats/profile.c formats/sections.c formats/shape.c formats/signals.c formats/space.c
  formats/terrain.c formats/texture.c formats/way.c
  assets.c check.c ground.c journey.c network.c pieces.c route.c way_track.c)
target_link_libraries(headway_msts PUBLIC headway_rail PRIVATE Threads::Threads ZLIB::ZLIB)
if(WIN32)
  target_sources(headway_msts PRIVATE files/os_windows.c)
else()
  target_sources(headway_msts PRIVATE files/os_unix.c)
  target_link_libraries(headway_msts PRIVATE Iconv::Iconv)
endif()
headway_strict(headway_msts)
