pkg_check_modules(GDAL REQUIRED IMPORTED_TARGET gdal)
find_package(Threads REQUIRED)

add_library(headway_sim STATIC
  common/error.c common/memory.c common/noise.c common/series.c common/weather.c
  rail/driving.c rail/track.c rail/train.c
  geo/files.c geo/frame.c geo/mosaic.c geo/names.c geo/raster.c geo/survey.c geo/terrain.c
  fit/coverage.c fit/earthworks.c fit/l1_fit.c fit/network.c fit/plan.c fit/profile.c fit/railway.c
  fit/route.c fit/search.c fit/structures.c fit/valley.c
  export.c ground.c world.c)
target_include_directories(headway_sim PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(headway_sim PUBLIC m PRIVATE PkgConfig::GDAL Threads::Threads)
# GDAL declares its file status as a struct stat64.
target_compile_definitions(headway_sim PRIVATE _LARGEFILE64_SOURCE)
headway_strict(headway_sim)
