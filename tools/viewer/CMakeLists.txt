# All but the shell, so that tests can run it on the null back end.
add_library(headway_viewer_core STATIC
  common/noise.c common/quality.c
  models/builder.c models/building.c
  models/props.c models/rolling_stock.c models/station.c models/trackwork.c
  game/controls.c game/director.c game/flight.c game/game.c game/rig.c game/service.c game/world.c
  draw/atmosphere.c draw/camera.c draw/canvas.c draw/drawers.c draw/info.c draw/precipitation.c
  draw/labels.c draw/scene.c draw/sky.c draw/train.c
  landscape/cover.c landscape/ground_sampler.c landscape/landscape.c landscape/probe.c
  landscape/scenery_cell.c landscape/scenery_drawer.c landscape/section.c
  landscape/terrain_drawer.c landscape/tile.c landscape/tile_textures.c landscape/viewpoint.c
  landscape/land_use.c landscape/map_cell.c landscape/map_drawer.c landscape/ways.c)
target_sources(headway_viewer_core PRIVATE
  shapes/consist.c shapes/image.c shapes/library.c shapes/shape.c shapes/vehicle.c
  route/cell.c route/drawer.c route/generated.c route/ground.c route/heights.c route/inventory.c
  route/route.c route/scenery.c route/site.c route/sweep.c)
headway_embed(headway_viewer_core shapes/caster.frag.glsl shapes/textured.frag.glsl shapes/textured.vert.glsl)
headway_embed(headway_viewer_core
  shaders/common.glsl shaders/model.frag.glsl shaders/model.vert.glsl
  shaders/precipitation.frag.glsl shaders/precipitation.vert.glsl shaders/shadow.frag.glsl
  shaders/sky.frag.glsl shaders/sky.vert.glsl
  landscape/mapped.frag.glsl landscape/mapped.vert.glsl
  landscape/terrain.frag.glsl landscape/terrain.vert.glsl)
target_link_libraries(headway_viewer_core PUBLIC headway headway_msts headway_sim)
headway_strict(headway_viewer_core)

add_executable(headway-viewer
  main.c shell/capture.c shell/interrupts.c shell/options.c shell/output.c shell/recorder.c
  shell/exhaustion.c shell/report.c shell/ride.c shell/span.c)
target_link_libraries(headway-viewer PRIVATE headway_viewer_core tools_common dep::stb)
headway_strict(headway-viewer)
