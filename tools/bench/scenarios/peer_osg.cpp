/* The scenario "peer" in OpenSceneGraph: with the DatabasePager and incremental compile.
 * Mipmaps are built on the pager's thread, and models and state are shared. */
#include "tools/bench/scenarios/peer_world.h"

#include <osg/Geometry>
#include <osg/MatrixTransform>
#include <osg/PagedLOD>
#include <osg/Program>
#include <osg/Texture2D>
#include <osg/VertexAttribDivisor>
#include <osgDB/DatabasePager>
#include <osgUtil/IncrementalCompileOperation>
#include <osgViewer/Viewer>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <string>

namespace {

osg::ref_ptr<osg::Geometry> make_geometry(const hw_vertex *vertices, uint32_t count,
                                          bool textured) {
    osg::ref_ptr<osg::Vec3Array> positions = new osg::Vec3Array;
    osg::ref_ptr<osg::Vec2Array> uvs = new osg::Vec2Array;
    osg::ref_ptr<osg::Vec4ubArray> colors = new osg::Vec4ubArray;
    for (const hw_vertex *each = vertices; each < vertices + count; each++) {
        positions->push_back({each->position[0], each->position[1], each->position[2]});
        uvs->push_back({each->uv[0], each->uv[1]});
        colors->push_back({each->color[0], each->color[1], each->color[2], each->color[3]});
    }
    colors->setNormalize(true);
    osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setDataVariance(osg::Object::STATIC);
    geometry->setUseDisplayList(false);
    geometry->setUseVertexBufferObjects(true);
    geometry->setVertexArray(positions);
    geometry->setColorArray(colors, osg::Array::BIND_PER_VERTEX);
    if (textured) {
        geometry->setTexCoordArray(0, uvs);
    }
    return geometry;
}

void halve(const uint8_t *from, unsigned size, uint8_t *to) {
    const unsigned row = 4 * size;
    for (unsigned y = 0; y < size; y += 2) {
        for (unsigned at = y * row; at < (y + 1) * row; at += 8) {
            for (unsigned i = at; i < at + 4; i++) {
                *to++ =
                    uint8_t((from[i] + from[i + 4] + from[i + row] + from[i + row + 4] + 2) / 4);
            }
        }
    }
}

osg::ref_ptr<osg::Texture2D> make_texture(const peer_tile &tile) {
    auto *pixels = new uint8_t[sizeof tile.rgba * 4 / 3];
    std::memcpy(pixels, tile.rgba, sizeof tile.rgba);
    osg::Image::MipmapDataType offsets;
    for (unsigned size = PEER_TEXTURE_SIZE, offset = 0; size > 1; size /= 2) {
        offsets.push_back(offset + 4 * size * size);
        halve(pixels + offset, size, pixels + offsets.back());
        offset = offsets.back();
    }
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->setImage(PEER_TEXTURE_SIZE, PEER_TEXTURE_SIZE, 1, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE,
                    pixels, osg::Image::USE_NEW_DELETE);
    image->setMipmapLevels(offsets);
    osg::ref_ptr<osg::Texture2D> texture = new osg::Texture2D(image);
    texture->setWrap(osg::Texture::WRAP_S, osg::Texture::CLAMP_TO_EDGE);
    texture->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
    texture->setUnRefImageDataAfterApply(true);
    return texture;
}

osg::Vec3d centre_of(int number) {
    osg::Vec3d centre;
    peer_tile_centre(number / PEER_ROWS, number % PEER_ROWS, centre.ptr());
    return centre;
}

enum { FIRST_ROW_LOCATION = 5 }; /* clear of those that the fixed attributes alias */

/** Places each instance by three rows of a matrix. */
osg::ref_ptr<osg::StateSet> make_instancing_state() {
    osg::ref_ptr<osg::Program> program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, R"(#version 120
        attribute vec4 row0, row1, row2;
        void main() {
            vec3 placed = gl_Vertex * mat3x4(row0, row1, row2);
            gl_Position = gl_ModelViewProjectionMatrix * vec4(placed, 1);
            gl_FrontColor = gl_Color;
        })"));
    osg::ref_ptr<osg::StateSet> state = new osg::StateSet;
    for (unsigned row = 0; row < 3; row++) {
        program->addBindAttribLocation("row" + std::to_string(row), FIRST_ROW_LOCATION + row);
        state->setAttribute(new osg::VertexAttribDivisor(FIRST_ROW_LOCATION + row, 1));
    }
    state->setAttribute(program);
    return state;
}

/** Answers the pager's requests. A tile's file name is its number. */
struct TileReader : osgDB::ReadFileCallback {
    osg::ref_ptr<osg::Geometry> models[PEER_MODELS];
    const osg::ref_ptr<osg::StateSet> instancing = make_instancing_state();
    const peer_way way;
    std::atomic<unsigned> loaded{0};

    explicit TileReader(peer_way chosen) : way(chosen) {
        for (uint32_t i = 0; i < PEER_MODELS; i++) {
            hw_vertex vertices[PEER_MODEL_VERTICES];
            peer_make_model(i, vertices);
            models[i] = make_geometry(vertices, PEER_MODEL_VERTICES, false);
            models[i]->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, PEER_MODEL_VERTICES));
        }
    }

    void add_one_by_one(osg::Group &root, const peer_tile &tile) const {
        for (const peer_object &object : tile.objects) {
            osg::Matrix matrix(object.transform);
            matrix.setTrans(object.position[0], object.position[1], object.position[2]);
            osg::ref_ptr<osg::Group> placed = new osg::MatrixTransform(matrix);
            placed->addChild(models[object.model]);
            root.addChild(placed);
        }
    }

    void add_instanced(osg::Group &root, const peer_tile &tile) const {
        for (uint32_t model = 0; model < PEER_MODELS; model++) {
            hw_vertex vertices[PEER_MODEL_VERTICES];
            peer_make_model(model, vertices);
            const auto geometry = make_geometry(vertices, PEER_MODEL_VERTICES, false);
            osg::ref_ptr<osg::Vec4Array> rows;
            for (unsigned row = 0; row < 3; row++) {
                rows = new osg::Vec4Array;
                for (const peer_object &object : tile.objects) {
                    const float *turn = &object.transform[row];
                    if (object.model == model) {
                        rows->push_back({turn[0], turn[4], turn[8], object.position[row]});
                    }
                }
                geometry->setVertexAttribArray(FIRST_ROW_LOCATION + row, rows,
                                               osg::Array::BIND_PER_VERTEX);
            }
            geometry->addPrimitiveSet(
                new osg::DrawArrays(GL_TRIANGLES, 0, PEER_MODEL_VERTICES, int(rows->size())));
            geometry->setInitialBound({-PEER_REACH_M, PEER_LOW_M, -PEER_REACH_M, PEER_REACH_M,
                                       PEER_HIGH_M, PEER_REACH_M});
            geometry->setStateSet(instancing);
            root.addChild(geometry);
        }
    }

    static void add_merged(osg::Group &root, const peer_tile &tile) {
        hw_vertex *vertices = peer_merge_objects(&tile);
        const auto geometry = make_geometry(vertices, PEER_MERGED_VERTICES, false);
        std::free(vertices);
        geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, PEER_MERGED_VERTICES));
        root.addChild(geometry);
    }

    osgDB::ReaderWriter::ReadResult readNode(const std::string &name,
                                             const osgDB::Options *) override {
        const int number = std::stoi(name);
        const std::unique_ptr<peer_tile, void (*)(void *)> tile(
            peer_make_tile(number / PEER_ROWS, number % PEER_ROWS), std::free);
        const auto ground = make_geometry(tile->vertices, PEER_GROUND_VERTICES, true);
        ground->addPrimitiveSet(
            new osg::DrawElementsUShort(GL_TRIANGLES, PEER_GROUND_INDICES, tile->indices));
        ground->getOrCreateStateSet()->setTextureAttributeAndModes(0, make_texture(*tile));
        osg::ref_ptr<osg::Group> root =
            new osg::MatrixTransform(osg::Matrix::translate(centre_of(number)));
        root->addChild(ground);
        if (way == PEER_MERGED) {
            add_merged(*root, *tile);
        } else if (way == PEER_INSTANCED) {
            add_instanced(*root, *tile);
        } else {
            add_one_by_one(*root, *tile);
        }
        loaded++;
        return root.get();
    }
};

osg::ref_ptr<osg::Group> make_world(TileReader *reader) {
    osg::ref_ptr<osgDB::Options> options = new osgDB::Options;
    options->setReadFileCallback(reader);
    osg::ref_ptr<osg::Group> world = new osg::Group;
    for (int number = 0; number < PEER_COLUMNS * PEER_ROWS; number++) {
        osg::ref_ptr<osg::PagedLOD> tile = new osg::PagedLOD;
        tile->setCenter(centre_of(number));
        tile->setRadius(PEER_TILE_RADIUS_M);
        tile->setFileName(0, std::to_string(number));
        tile->setRange(0, 0, PEER_RANGE_M);
        tile->setDatabaseOptions(options);
        world->addChild(tile);
    }
    world->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    world->getOrCreateStateSet()->setMode(GL_CULL_FACE, osg::StateAttribute::ON);
    return world;
}

/** Presents, on the draw thread. The trial is that thread's until the viewer has stopped it. */
struct Presenter : osg::GraphicsContext::SwapCallback {
    enum Phase { SETTLING, FLYING, POSING };
    std::atomic<Phase> phase{SETTLING};
    trial *run;

    explicit Presenter(trial *into) : run(into) {
    }

    void swapBuffersImplementation(osg::GraphicsContext *context) override {
        if (phase == POSING) {
            for (int y = 0; y < PICTURE_HEIGHT; y++) {
                glReadPixels(0, PICTURE_HEIGHT - 1 - y, PICTURE_WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                             run->picture + 4 * PICTURE_WIDTH * y);
            }
        }
        context->swapBuffersImplementation();
        if (phase == FLYING) {
            record_present(run->record, run->record->frame_count, 0);
        }
    }
};

void open_window(osgViewer::Viewer &viewer, Presenter *presenter) {
    osg::ref_ptr<osg::GraphicsContext::Traits> traits = new osg::GraphicsContext::Traits;
    traits->readDISPLAY();
    traits->setUndefinedScreenDetailsToDefaultScreen();
    traits->windowName = "OpenSceneGraph";
    traits->width = PICTURE_WIDTH;
    traits->height = PICTURE_HEIGHT;
    traits->windowDecoration = traits->doubleBuffer = true;
    traits->vsync = false;
    osg::ref_ptr<osg::GraphicsContext> context =
        osg::GraphicsContext::createGraphicsContext(traits);
    if (!context) {
        die("peer: OpenSceneGraph cannot open a window; check DISPLAY");
    }
    context->setSwapCallback(presenter);

    const hw_camera lens = peer_camera(0);
    osg::Camera *camera = viewer.getCamera();
    camera->setGraphicsContext(context);
    camera->setViewport(0, 0, PICTURE_WIDTH, PICTURE_HEIGHT);
    camera->setClearColor({peer_sky[0], peer_sky[1], peer_sky[2], peer_sky[3]});
    camera->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
    camera->setCullingMode(osg::CullSettings::VIEW_FRUSTUM_SIDES_CULLING);
    camera->setProjectionMatrixAsPerspective(osg::RadiansToDegrees(lens.fov_y_rad),
                                             double(PICTURE_WIDTH) / double(PICTURE_HEIGHT),
                                             lens.near_m, lens.far_m);
}

void draw_frame(osgViewer::Viewer &viewer, hw_ns elapsed_ns) {
    const hw_camera pose = peer_camera(elapsed_ns);
    const osg::Vec3d eye(pose.position[0], pose.position[1], pose.position[2]);
    const osg::Vec3d forward(pose.forward[0], pose.forward[1], pose.forward[2]);
    viewer.getCamera()->setViewMatrixAsLookAt(eye, eye + forward, osg::Y_AXIS);
    viewer.frame();
}

/* A request is in no list for a moment as it passes between threads, hence the run of calm frames.
 */
void settle(osgViewer::Viewer &viewer, hw_ns elapsed_ns) {
    for (int calm_frames = 0; calm_frames < 10 && !viewer.done();) {
        draw_frame(viewer, elapsed_ns);
        calm_frames = viewer.getDatabasePager()->getRequestsInProgress() ? 0 : calm_frames + 1;
    }
}

} // namespace

void peer_fly_with_osg(trial *run, peer_way way, bool draw_thread) {
    run->picture = static_cast<uint8_t *>(allocate(size_t(PICTURE_WIDTH) * PICTURE_HEIGHT, 4));
    const osg::ref_ptr<TileReader> reader = new TileReader(way);
    const osg::ref_ptr<Presenter> presenter = new Presenter(run);
    osgViewer::Viewer viewer;
    viewer.setThreadingModel(draw_thread ? osgViewer::Viewer::DrawThreadPerContext
                                         : osgViewer::Viewer::SingleThreaded);
    viewer.setUseConfigureAffinity(
        false); /* it would pin this thread, and the driver's, for good */
    open_window(viewer, presenter);
    viewer.setSceneData(make_world(reader));
    viewer.setIncrementalCompileOperation(new osgUtil::IncrementalCompileOperation);
    viewer.getDatabasePager()->setDoPreCompile(true);
    viewer.realize();
    settle(viewer, 0);

    const hw_ns length_ns = peer_flight_ns(run);
    const hw_ns start_ns = run->record->start_ns = now_ns();
    presenter->phase = Presenter::FLYING;
    for (hw_ns elapsed_ns = 0; elapsed_ns < length_ns; elapsed_ns = now_ns() - start_ns) {
        draw_frame(viewer, elapsed_ns);
    }
    run->figures[TILES_LOADED] = reader->loaded;
    presenter->phase = Presenter::POSING;
    settle(viewer, length_ns);
    viewer.stopThreading();
    run->cost = frame_percentile_ms(run->record, 99);
}
