pkg_check_modules(GDAL REQUIRED IMPORTED_TARGET gdal)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-i18n icu-uc)
find_package(Threads REQUIRED)

# What needs no GDAL.
add_library(headway_rail STATIC
  common/error.c common/memory.c common/names.c common/nearby.c common/noise.c common/series.c
  common/weather.c
  rail/frontier.c rail/graph.c rail/joins.c rail/linework.c rail/longest.c rail/path.c rail/route.c
  rail/shortest.c rail/stations.c rail/waypoints.c

  rail/account.c rail/driving.c rail/export.c rail/track.c rail/train.c)
target_include_directories(headway_rail PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(headway_rail PUBLIC m PRIVATE PkgConfig::ICU)
headway_strict(headway_rail)

add_library(headway_sim STATIC
  geo/files.c geo/frame.c geo/mosaic.c geo/raster.c geo/terrain.c

  geo/attributes.c geo/features.c geo/formats.c geo/gtfs.c geo/names.c geo/osm.c geo/reading.c
  geo/track_files.c

  fit/branches.c fit/fixes.c fit/plan.c fit/railway.c fit/reversals.c fit/tidy.c

  fit/coverage.c fit/earthworks.c fit/grade_limits.c fit/heights.c fit/l1_fit.c fit/landscape.c
  fit/legs.c fit/nodes.c fit/profile.c fit/sketch.c fit/structures.c fit/valley.c

  world.c)
target_link_libraries(headway_sim PUBLIC headway_rail PRIVATE PkgConfig::GDAL Threads::Threads)
# GDAL declares its file status as a struct stat64.
target_compile_definitions(headway_sim PRIVATE _LARGEFILE64_SOURCE)
headway_strict(headway_sim)

add_subdirectory(msts)
