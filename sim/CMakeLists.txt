pkg_check_modules(GDAL REQUIRED IMPORTED_TARGET gdal)
find_package(Threads REQUIRED)

add_library(headway_sim STATIC
  coverage.c driving.c earthworks.c error.c export.c ground.c l1_fit.c memory.c network.c noise.c plan.c
  profile.c railway.c route.c search.c series.c structures.c track.c train.c valley.c weather.c world.c
  geo/files.c geo/frame.c geo/mosaic.c geo/names.c geo/raster.c geo/survey.c geo/terrain.c)
target_include_directories(headway_sim PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(headway_sim PUBLIC m PRIVATE PkgConfig::GDAL Threads::Threads)
# GDAL declares its file status as a struct stat64.
target_compile_definitions(headway_sim PRIVATE _LARGEFILE64_SOURCE)
headway_strict(headway_sim)
