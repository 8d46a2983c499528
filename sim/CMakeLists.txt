pkg_check_modules(GDAL REQUIRED IMPORTED_TARGET gdal)
find_package(Threads REQUIRED)

# What needs no GDAL.
add_library(headway_rail STATIC
  common/error.c common/memory.c common/noise.c common/series.c common/weather.c
  rail/account.c
  rail/driving.c rail/export.c rail/track.c rail/train.c)
target_include_directories(headway_rail PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(headway_rail PUBLIC m)
headway_strict(headway_rail)

add_library(headway_sim STATIC
  geo/files.c geo/frame.c geo/mosaic.c geo/raster.c geo/terrain.c

  geo/linework.c geo/names.c fit/network.c fit/plan.c fit/railway.c fit/route.c fit/search.c

  fit/coverage.c fit/earthworks.c fit/grade_limits.c fit/heights.c fit/l1_fit.c fit/landscape.c
  fit/legs.c fit/nodes.c fit/profile.c fit/sketch.c fit/structures.c fit/valley.c

  world.c)
target_link_libraries(headway_sim PUBLIC headway_rail PRIVATE PkgConfig::GDAL Threads::Threads)
# GDAL declares its file status as a struct stat64.
target_compile_definitions(headway_sim PRIVATE _LARGEFILE64_SOURCE)
headway_strict(headway_sim)

add_subdirectory(msts)
