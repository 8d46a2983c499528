# What every kind of world uses.
add_library(headway_rail STATIC
  common/error.c common/memory.c common/names.c common/nearby.c common/noise.c common/series.c
  common/weather.c
  rail/frontier.c rail/graph.c rail/joins.c rail/linework.c rail/longest.c rail/path.c rail/route.c
  rail/shortest.c rail/stations.c rail/waypoints.c

  rail/account.c rail/driving.c rail/export.c rail/track.c rail/train.c)
target_include_directories(headway_rail PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(headway_rail PUBLIC m)
headway_strict(headway_rail)
if(WIN32)
  target_sources(headway_rail PRIVATE common/unicode_windows.c)
  target_link_libraries(headway_rail PRIVATE normaliz)
else()
  target_sources(headway_rail PRIVATE common/unicode_icu.c)
  target_link_libraries(headway_rail PRIVATE dep::icu-i18n dep::icu-uc)
endif()

add_library(headway_sim STATIC
  map/canvas.c map/chains.c map/coast.c map/map.c map/storeys.c

  geo/frame.c

  fit/branches.c fit/fixes.c fit/plan.c fit/railway.c fit/reversals.c fit/tidy.c

  fit/coverage.c fit/earthworks.c fit/grade_limits.c fit/heights.c fit/l1_fit.c fit/landscape.c
  fit/legs.c fit/nodes.c fit/profile.c fit/sketch.c fit/structures.c fit/valley.c fit/water.c

  fit/bridges.c fit/scenery.c fit/shores.c fit/yards.c

  world.c)
target_link_libraries(headway_sim PUBLIC headway_rail PRIVATE Threads::Threads)
headway_strict(headway_sim)

if(HEADWAY_GIS)
  target_sources(headway_sim PRIVATE
    geo/access.c geo/catalog.c geo/files.c geo/mosaic.c geo/overlaps.c geo/raster.c geo/terrain.c
    geo/values.c

    geo/attributes.c geo/features.c geo/formats.c geo/gtfs.c geo/names.c geo/osm.c geo/reading.c
    geo/track_files.c geo/vectors.c

    geo/imagery.c geo/map_files.c geo/map_tags.c geo/outlines.c geo/pixels.c geo/triangles.c)
  target_link_libraries(headway_sim PRIVATE dep::gdal dep::geos)
  # GDAL declares its file status as a struct stat64.
  target_compile_definitions(headway_sim PRIVATE _LARGEFILE64_SOURCE)
else()
  target_sources(headway_sim PRIVATE geo/absent.c)
endif()

add_subdirectory(msts)
