/* The example `tiles`, by its pixels, on tilesets of coloured squares that stand on the Earth. */
#include "tests/examples/stage.h"
#include "tests/support/files.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

/* ---- The site: metres east, north and up from a place in the Alps ---- */

static const double LONGITUDE = 0.17, LATITUDE = 0.81, HEIGHT_M = 1800;

typedef struct site {
    double east[3], north[3], up[3], origin[3];
} site;

static site the_site(void) {
    const double a = 6378137, b = 6356752.314245;
    const double c = cos(LATITUDE), s = sin(LATITUDE), x = cos(LONGITUDE), y = sin(LONGITUDE);
    const double across = (a * a / hypot(a * c, b * s) + HEIGHT_M) * c;
    return (site){{-y, x, 0},
                  {-s * x, -s * y, c},
                  {c * x, c * y, s},
                  {across * x, across * y, (b * b / hypot(a * c, b * s) + HEIGHT_M) * s}};
}

/* The text lives until the test ends. */
HW_PRINTF(1, 2) static const char *text(const char *format, ...) {
    static char pool[1 << 16];
    static size_t used;
    va_list arguments;
    va_start(arguments, format);
    char *result = pool + used;
    used += (size_t)vsnprintf(result, sizeof pool - used, format, arguments) + 1;
    va_end(arguments);
    ck_assert(used < sizeof pool);
    return result;
}

static const char *site_transform(void) {
    const site s = the_site();
    return text(
        "'transform':[%.17g,%.17g,0,0, %.17g,%.17g,%.17g,0, %.17g,%.17g,%.17g,0, %f,%f,%f,1]",
        s.east[0], s.east[1], s.north[0], s.north[1], s.north[2], s.up[0], s.up[1], s.up[2],
        s.origin[0], s.origin[1], s.origin[2]);
}

static const char *box(double east, double north, double half) {
    return text("'boundingVolume':{'box':[%g,%g,0, %g,0,0, 0,%g,0, 0,0,%g]}", east, north, half,
                half, half / 10);
}

static const char *region(double east, double north, double half) {
    const double per_north = 1 / 6.3707e6, per_east = 1 / (6.3912e6 * cos(LATITUDE));
    return text("'boundingVolume':{'region':[%.17g,%.17g,%.17g,%.17g,%f,%f]}",
                LONGITUDE + (east - half) * per_east, LATITUDE + (north - half) * per_north,
                LONGITUDE + (east + half) * per_east, LATITUDE + (north + half) * per_north,
                HEIGHT_M - half / 10, HEIGHT_M + half / 10);
}

/* ---- Files. JSON is written here with ' for " ---- */

typedef struct bytes {
    char data[4096];
    uint32_t size;
} bytes;

static void append(bytes *to, const void *data, size_t size) {
    ck_assert(to->size + size <= sizeof to->data);
    memcpy(to->data + to->size, data, size);
    to->size += (uint32_t)size;
}

static bytes json(const char *source) {
    bytes result = {0};
    for (; *source || result.size % 8 != 0; source += *source != '\0') {
        append(&result, *source == '\'' ? "\"" : *source ? source : " ", 1);
    }
    return result;
}

static void save_as(const char *path, const char *mode, bytes contents) {
    gzFile file = gzopen(path, mode);
    ck_assert(file && gzwrite(file, contents.data, contents.size) == (int)contents.size);
    ck_assert_int_eq(gzclose(file), Z_OK);
}

static void save(const char *path, bytes contents) {
    save_as(path, "wbT", contents); /* T: not compressed */
}

/* A square from -1 to 1, level in glTF's axes, and its texture coordinates: v = 0 is its north. */
static const float CORNERS[] = {-1, 0, 1, 1, 0, 1, -1, 0, -1, 1, 0, -1, 0, 1, 1, 1, 0, 0, 1, 0};

static const char *node_at(double east, double north, double up, double half) {
    return text("'translation':[%g,%g,%g],'scale':[%g,1,%g]", east, up, -north, half, half);
}

typedef struct square {
    uint32_t color;
    const char *node;
    const char *image, *buffer; /* optional URIs */
    bool turns_image;           /* so that its top is in the west */
} square;

static bytes gltf(square s) {
    const char *turn =
        ",'extensions':{'KHR_texture_transform':{'offset':[1,0],'rotation':-1.5708}}";
    return json(
        text("{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[1]}],"
             "'nodes':[{'mesh':0,%s},{'children':[0]}],'extensionsUsed':['KHR_materials_unlit'],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'mode':5,"
             "'material':0}]}],'materials':[{'extensions':{'KHR_materials_unlit':{}},"
             "'pbrMetallicRoughness':{'baseColorFactor':[%u,%u,%u,1]%s}}],%s"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC2'}],"
             "'bufferViews':[{'buffer':0,'byteLength':80}],'buffers':[{'byteLength':80%s}]}",
             s.node, s.color >> 16 & 1, s.color >> 8 & 1, s.color & 1,
             s.image ? text(",'baseColorTexture':{'index':0%s}", s.turns_image ? turn : "") : "",
             s.image ? text("'textures':[{'source':0}],'images':[{'uri':'%s'}],", s.image) : "",
             s.buffer ? text(",'uri':'%s'", s.buffer) : ""));
}

static bytes glb(square s) {
    const bytes description = gltf(s);
    bytes file = {"glTF", 4};
    append(&file, (uint32_t[]){2, 28 + description.size + (uint32_t)sizeof CORNERS}, 8);
    append(&file, &description.size, 4);
    append(&file, "JSON", 4);
    append(&file, description.data, description.size);
    append(&file, &(uint32_t){sizeof CORNERS}, 4);
    append(&file, "BIN", 4);
    append(&file, CORNERS, sizeof CORNERS);
    return file;
}

static bytes b3dm(const char *rtc_center, const float binary[4], square s) {
    const bytes features = json(text("{'BATCH_LENGTH':0,'RTC_CENTER':%s}", rtc_center));
    const bytes batches = json("{}"), model = glb(s);
    const uint32_t size = 28 + features.size + 16 + batches.size + model.size;
    bytes file = {"b3dm", 4};
    append(&file, (uint32_t[]){1, size, features.size, 16, batches.size, 0}, 24);
    append(&file, features.data, features.size);
    append(&file, binary, 16);
    append(&file, batches.data, batches.size);
    append(&file, model.data, model.size);
    return file;
}

static bytes tileset(const char *root) {
    return json(text("{'asset':{'version':'1.1'},'geometricError':500,'root':{%s}}", root));
}

static const char *leaf(const char *volume, const char *uri) {
    return text("{%s,'geometricError':0,'content':{'uri':'%s'}}", volume, uri);
}

/* A red square of 200 m, whose error is 13 pixels at first, and 17 after one notch of the wheel. */
static void save_root(const char *refine, const char *children) {
    test_enter_scratch_folder();
    save("root.glb", glb((square){RED, .node = node_at(0, 0, -1, 100)}));
    save("tileset.json", tileset(text("%s,%s,'geometricError':14,'refine':'%s',"
                                      "'content':{'uri':'root.glb'},'children':[%s]",
                                      site_transform(), box(0, 0, 100), refine, children)));
}

/* ---- Looking ---- */

static double distance_m = 1.8 * 141.8;

static void push(hw_input_event event) {
    ck_assert_int_eq(hw_input_push(studio.engine, &event), HW_OK);
}

static void toggle_panel(void) {
    push((hw_input_event){.type = HW_INPUT_BUTTON, .button = HW_KEY_F1, .on = true});
    push((hw_input_event){.type = HW_INPUT_BUTTON, .button = HW_KEY_F1});
    shoot(NULL);
}

static void zoom_in(void) {
    push((hw_input_event){.type = HW_INPUT_WHEEL, .y = 1});
    distance_m *= 0.8;
    shoot(NULL);
}

/* The view begins from the south. */
static uint32_t color_at(double east, double north) {
    const hw_camera camera = hw_camera_look_at(
        (double[]){0, distance_m * sin(0.8), distance_m * cos(0.8)}, (double[]){0, 0, 0});
    const hw_view view = hw_camera_view(&camera, (hw_rect){0, 0, STAGE_WIDTH, STAGE_HEIGHT});
    double at[2];
    ck_assert(hw_view_project(&view, (double[]){east, 0, -north}, at));
    return pixel((int32_t)at[0], (int32_t)at[1]);
}

#define ASSERT_GROUND(east, north, color)                                                          \
    ck_assert_msg(colors_match(color_at(east, north), color), "%06x, not %06x; %s",                \
                  color_at(east, north), (uint32_t)(color), studio.log)

static void play(const char *option, void (*script)(void)) {
    ck_assert_int_eq(stage_play((const char *[]){"tiles", option, ".", NULL}, script), 0);
}

static uint64_t loads(void) {
    return hw_engine_stats(studio.engine).content.loaded;
}

/* ---- Tests ---- */

/* Each is placed and bounded in another way, and stored in another form. */
static void save_four_children(const char *refine) {
    save_root(refine,
              text("{'transform':[0,2,0,0, -2,0,0,0, 0,0,2,0, -50,0,0,1],%s,'geometricError':0,"
                   "'content':{'uri':'green.glb?v=2'}},%s,%s,%s,%s",
                   box(25, 0, 20), leaf("'boundingVolume':{'sphere':[50,50,0,57]}", "blue"),
                   leaf(region(-50, -50, 40), "caf%C3%A9%20100%25/inner.json"),
                   leaf(box(50, -50, 40), "white.gltf"),
                   text("{%s,'geometricError':999,'content':{'uri':'behind.glb'},'children':[%s]}",
                        region(0, -900, 40), leaf(box(0, -900, 40), "never read"))));
    save("behind.glb", glb((square){GREEN, .node = node_at(0, -900, 0, 40)}));
    save("green.glb", glb((square){GREEN, .node = "'translation':[25,0,0],'scale':[-20,1,20]"}));
    save_as("blue", "wb",
            b3dm("[50,40,0]", (float[4]){0}, (square){BLUE, .node = node_at(0, 10, 0, 40)}));
    test_make_folder("café 100%");
    save("café 100%/inner.json",
         tileset(text("'transform':[1,0,0,0, 0,1,0,0, 0,0,1,0, -50,0,0,1],%s,'geometricError':0,"
                      "'contents':[{'uri':'../yellow.b3dm'}]",
                      box(0, -50, 40))));
    save("yellow.b3dm", b3dm("{'byteOffset':4}", (float[]){9, 0, -50, 0},
                             (square){YELLOW, .node = node_at(0, 0, 0, 40)}));
    bytes corners = {0};
    append(&corners, CORNERS, sizeof CORNERS);
    save("a b.bin", corners);
    save("white.gltf",
         gltf((square){WHITE, .node = node_at(50, -50, 0, 40), .buffer = "a%20b.bin"}));
}

static void refine_into_four(void) {
    toggle_panel();
    ASSERT_GROUND(-50, 50, RED);
    ck_assert_uint_eq(loads(), 2);
    zoom_in();
    for (int out = 15; out < 90; out += 70) {
        ASSERT_GROUND(-out, out, GREEN);
        ASSERT_GROUND(out, out, BLUE);
        ASSERT_GROUND(-out, -out, YELLOW);
        ASSERT_GROUND(out, -out, WHITE);
    }
}

static void check_replaced(void) {
    refine_into_four();
    ck_assert_uint_eq(count_pixels(RED), 0);
    ck_assert_uint_eq(loads(), 8); /* with the child that is behind the camera */
}

START_TEST(children_replace_their_parent_once_its_error_shows) {
    save_four_children("REPLACE");
    play(_i ? "--delay=20" : "--delay=0", check_replaced);
}

static void check_added(void) {
    refine_into_four();
    ASSERT_GROUND(0, 0, RED);
    ck_assert_uint_eq(loads(), 7);
}

START_TEST(children_are_added_to_a_parent_that_says_so) {
    save_four_children("ADD");
    play("--delay=0", check_added);
}

static const char *expected_message;

static void check_parent_stays(void) {
    toggle_panel();
    hw_engine_run_frames(studio.engine, 3);
    shoot(NULL);
    ck_assert_msg(strstr(studio.log, "bad.glb"), "%s", studio.log);
    studio_expect_message(expected_message);
    ASSERT_GROUND(50, 0, RED);
    ASSERT_GROUND(-50, 0, RED);

    save("bad.glb", glb((square){BLUE, .node = node_at(50, 0, 0, 40)}));
    toggle_panel();
    hw_engine_run_frames(studio.engine, 2);
    stage_click(36, 44); /* the panel's Reload */
    toggle_panel();
    ASSERT_GROUND(50, 0, BLUE);
    ASSERT_GROUND(-50, 0, GREEN);
}

START_TEST(a_bad_tile_costs_one_message_and_its_parent_stays) {
    save_root("REPLACE",
              text("%s,%s", leaf(box(-50, 0, 40), "good.glb"), leaf(box(50, 0, 40), "bad.glb")));
    save("good.glb", glb((square){GREEN, .node = node_at(-50, 0, 0, 40)}));
    bytes cut = glb((square){BLUE, .node = node_at(50, 0, 0, 40)});
    cut.size -= 40;
    const struct {
        bytes file;
        const char *message;
    } faults[] = {
        {{.size = 0}, "No such file"},
        {cut, "cut short"},
        {{"pnts....", 8}, "pnts tiles are not supported"},
        {json("{'root': "), "bad JSON"},
        {gltf((square){BLUE, .node = node_at(0, 0, 0, 1), .buffer = "absent.bin"}), "absent.bin"},
        {tileset(text("%s,'implicitTiling':{}", box(0, 0, 1))), "implicit tiling"},
    };
    if (faults[_i].file.size > 0) {
        save("bad.glb", faults[_i].file);
    }
    expected_message = faults[_i].message;
    play("--error=1", check_parent_stays);
}

static void check_textures(void) {
    toggle_panel();
    ASSERT_GROUND(-30, 70, GREEN);
    ASSERT_GROUND(-70, 30, BLUE);
    ASSERT_GROUND(30, 30, GREEN);
    ASSERT_GROUND(70, 70, BLUE);
    studio_expect_message("lost.png");
    ASSERT_GROUND(0, -50, YELLOW);
    ck_assert_uint_eq(loads(), 6); /* the tileset, four models and one image */
}

START_TEST(models_share_an_image_and_do_without_one_that_is_missing) {
    save_root("REPLACE",
              text("%s,%s,%s", leaf(box(-50, 50, 40), "west.glb"),
                   leaf(box(50, 50, 40), "deep/east.glb"), leaf(box(0, -50, 40), "south.glb")));
    test_make_folder("deep");
    save("a b.ppm", (bytes){"P6 1 4 255\n\0\xff\0\0\xff\0\0\0\xff\0\0\xff", 23});
    save("west.glb", glb((square){WHITE, .node = node_at(-50, 50, 0, 40), "a%20b.ppm"}));
    save("deep/east.glb",
         glb((square){WHITE, .node = node_at(50, 50, 0, 40), "../a b.ppm", .turns_image = true}));
    save("south.glb", glb((square){YELLOW, .node = node_at(0, -50, 0, 40), "lost.png"}));
    play("--error=1", check_textures);
}

static void check_centimetres(void) {
    distance_m = 1.8 * 0.2836;
    toggle_panel();
    for (int sign = -1; sign <= 1; sign += 2) {
        ASSERT_GROUND(sign * 0.09, sign * 0.09, GREEN);
        ck_assert(!colors_match(color_at(sign * 0.11, 0), GREEN));
        ck_assert(!colors_match(color_at(0, sign * 0.11), GREEN));
    }
}

START_TEST(a_node_that_holds_its_place_on_the_earth_keeps_it_to_a_centimetre) {
    const site s = the_site();
    const double *columns[] = {s.east, s.up, s.north, s.origin}, scales[] = {0.1, 0.1, -0.1, 1};
    const char *matrix = "";
    for (int i = 0; i < 4; i++) { /* with y up */
        matrix = text("%s%s%.17g,%.17g,%.17g,%d", matrix, i ? "," : "", scales[i] * columns[i][0],
                      scales[i] * columns[i][2], -scales[i] * columns[i][1], i == 3);
    }
    test_enter_scratch_folder();
    save("small.glb", glb((square){GREEN, .node = text("'matrix':[%s]", matrix)}));
    save("tileset.json", tileset(text("%s,'geometricError':0,'refine':'ADD',"
                                      "'content':{'uri':'small.glb'}",
                                      region(0, 0, 0.2))));
    play("--delay=0", check_centimetres);
}

static void check_odd_tiles(void) {
    toggle_panel();
    ASSERT_GROUND(0, 50, GREEN);
    ASSERT_GROUND(0, -50, RED);
    studio_expect_message("only files on disk");
}

START_TEST(embedded_remote_circular_and_unasked_tiles_do_no_harm) {
    test_enter_scratch_folder();
    save("blue.glb", glb((square){BLUE, .node = node_at(0, -50, 0, 40)}));
    const bytes model = glb((square){GREEN, .node = node_at(0, 50, 0, 40)});
    char encoded[4 * sizeof model.data / 3] = "";
    for (uint32_t bit = 0; bit < 8 * model.size; bit += 6) {
        const uint8_t *at = (const uint8_t *)&model.data[bit / 8];
        encoded[bit / 6] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
            [(at[0] << 8 | at[1]) >> (10 - bit % 8) & 63];
    }
    const char *only_nearby =
        text("%s,'viewerRequestVolume':{'sphere':[0,0,0,99]}", box(0, -50, 40));
    save_root("ADD", text("%s,%s,%s,%s",
                          leaf(box(0, 50, 40), text("data:model/gltf-binary;base64,%s", encoded)),
                          leaf(box(0, 0, 9), "https:a.glb"),
                          leaf(region(0, 0, 9), "./tileset.json"), leaf(only_nearby, "blue.glb")));
    play("--error=1", check_odd_tiles);
}

SUITE(TEST_EACH(children_replace_their_parent_once_its_error_shows, 2),
      TEST(children_are_added_to_a_parent_that_says_so),
      TEST_EACH(a_bad_tile_costs_one_message_and_its_parent_stays, 6),
      TEST(models_share_an_image_and_do_without_one_that_is_missing),
      TEST(a_node_that_holds_its_place_on_the_earth_keeps_it_to_a_centimetre),
      TEST(embedded_remote_circular_and_unasked_tiles_do_no_harm))
