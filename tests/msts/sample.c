#include "tests/msts/sample.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The angles of speed posts. */
#define FACING_NORTH "1.5708"
#define FACING_SOUTH "4.7124"

static void write_text(const char *path, encoding how, buffer *text) {
    write_blocks(path, how, "%s", text->data);
    free(text->data);
}

static void print_box_level(buffer *out, box_desc desc) {
    /* Each face's corners from its top left, clockwise from outside. Bits: +x, +y, +z. */
    static const int FACES[6][4] = {{2, 3, 1, 0}, {3, 7, 5, 1}, {7, 6, 4, 5},
                                    {6, 2, 0, 4}, {6, 7, 3, 2}, {0, 1, 5, 4}};
    add(out,
        "distance_level ( distance_level_header ( dlevel_selection ( %.1f ) "
        "hierarchy ( 2 -1 0 ) ) sub_objects ( 2 ",
        desc.reach_m > 0 ? desc.reach_m : 2000);
    for (int box = 0; box < (desc.lift_m != 0 ? 2 : 1); box++) {
        add(out, "sub_object ( sub_object_header ( 0x00000400 -1 -1 ) vertices ( 24 ");
        for (int i = 0; i < 24; i++) {
            add(out, "vertex ( 0x00000000 %d %d 0xffffffff 0xff000000 vertex_uvs ( 1 %d ) ) ",
                FACES[i / 4][i % 4], i / 4, i % 4);
        }
        add(out, ") primitives ( 2 prim_state_idx ( %d ) indexed_trilist ( vertex_idxs ( 36 ", box);
        for (int i = 0; i < 24; i += 4) {
            add(out, "%d %d %d %d %d %d ", i, i + 1, i + 2, i, i + 2, i + 3);
        }
        add(out, ") flags ( 1 0x00000000 ) ) ) ) ");
    }
    add(out, ") ) ");
}

void write_box(const char *path, encoding how, box_desc desc) {
    buffer *out = &(buffer){0};
    add(out,
        "shape ( shape_header ( 0x00000000 ) shader_names ( 1 named_shader ( %s ) ) "
        "points ( 8 ",
        desc.shader != NULL ? desc.shader : "TexDiff");
    for (size_t i = 0; i < 8 + desc.padding; i++) {
        add(out, "point ( %f %f %f ) ", desc.size_m[0] * (i & 1 ? 0.5 : -0.5),
            i & 2 ? desc.size_m[1] : 0, desc.size_m[2] * (i & 4 ? 0.5 : -0.5));
    }
    add(out,
        ") uv_points ( 4 uv_point ( 0.0 0.0 ) uv_point ( 1.0 0.0 ) uv_point ( 1.0 1.0 ) "
        "uv_point ( 0.0 1.0 ) ) normals ( 6 vector ( 0.0 0.0 -1.0 ) vector ( 1.0 0.0 0.0 ) "
        "vector ( 0.0 0.0 1.0 ) vector ( -1.0 0.0 0.0 ) vector ( 0.0 1.0 0.0 ) "
        "vector ( 0.0 -1.0 0.0 ) ) matrices ( 2 "
        "matrix:%s ( 1.0 0.0 0.0 0.0 1.0 0.0 0.0 0.0 1.0 0.0 10.0 0.0 ) "
        "matrix:%s ( 1.0 0.0 0.0 0.0 1.0 0.0 0.0 0.0 1.0 0.0 %f 0.0 ) ) "
        "images ( 1 image ( %s ) ) textures ( 1 texture ( 0 0 0.0 0xff000000 ) ) "
        "light_model_cfgs ( 1 light_model_cfg ( 0x00000000 uv_ops ( 1 uv_op_copy ( 1 0 ) ) ) ) "
        "vtx_states ( 2 vtx_state ( 0x00000000 0 -5 0 0x00000002 ) "
        "vtx_state ( 0x00000000 1 -5 0 0x00000002 ) ) prim_states ( 2 "
        "prim_state:_low ( 0x00000000 0 tex_idxs ( 1 0 ) 0.0 0 0 0 1 ) "
        "prim_state ( 0x00000000 0 tex_idxs ( 1 0 ) 0.0 1 0 0 1 ) ) "
        "lod_controls ( 1 lod_control ( distance_levels_header ( 0 ) distance_levels ( 1 ",
        desc.labels[0] != NULL ? desc.labels[0] : "MAIN",
        desc.labels[1] != NULL ? desc.labels[1] : "TOP", desc.lift_m, desc.texture);
    print_box_level(out, desc);
    add(out, ") ) ) )");
    write_text(path, how, out);
}

/* Level but for a ridge along the east, and a lake in the second patch of the top row. There is a
 * hole at x = -200, z = -704. */
static void write_terrain(encoding how, int tile_z) {
    uint32_t way = 0;
    for (int bit = 14; bit >= 0; bit--) {
        const int east = (TILE_X + 16384) >> bit & 1, north = (tile_z + 16384) >> bit & 1;
        way = way << 2 | (uint32_t)(north ? east : 3 - east);
    }
    static uint8_t heights[256][256][2], flags[256][256];
    for (int i = 0; i < 256 * 256; i++) {
        const int row = i / 256, column = i % 256;
        const bool lake = row > 1 && row < 15 && column > 17 && column < 31;
        const int value = lake ? 0 : 1000 + (column > 200 ? 50 * (column - 200) : 0);
        heights[row][column][0] = (uint8_t)value;
        heights[row][column][1] = (uint8_t)(value >> 8);
    }
    flags[216][103] = 4;
    char path[128];
    snprintf(path, sizeof path, ROUTE "/Tiles/-%08X_y.raw", way << 2);
    write_bytes(path, heights, sizeof heights);
    snprintf(path, sizeof path, ROUTE "/Tiles/-%08X_f.raw", way << 2);
    write_bytes(path, flags, sizeof flags);

    buffer *out = &(buffer){0};
    add(out,
        "terrain ( terrain_water_height_offset ( 48.0 ) terrain_samples ( "
        "terrain_nsamples ( 256 ) terrain_sample_floor ( 40.0 ) terrain_sample_scale ( 0.01 ) "
        "terrain_sample_size ( 8.0 ) terrain_sample_ybuffer ( -%08x_y.raw ) ) "
        "terrain_shaders ( 1 terrain_shader ( DetailTerrain terrain_texslots ( 2 "
        "terrain_texslot ( grass.ace 1 0 ) terrain_texslot ( microtex.ace 1 1 ) ) "
        "terrain_uvcalcs ( 2 terrain_uvcalc ( 1 0 0 0.0 ) terrain_uvcalc ( 2 0 1 16.0 ) ) ) ) "
        "terrain_patches ( terrain_patchsets ( 1 terrain_patchset ( "
        "terrain_patchset_npatches ( 16 ) terrain_patchset_patches ( ",
        way << 2);
    for (int i = 0; i < 256; i++) {
        add(out,
            "terrain_patchset_patch ( 0x%08x 0.0 0.0 0.0 0.0 0.0 64.0 0 "
            "0.0 0.0 0.0625 0.0 0.0 0.0625 1.0 ) ",
            i == 1 ? 0xc0 : 0);
    }
    add(out, ") ) ) ) )");
    snprintf(path, sizeof path, ROUTE "/Tiles/-%08X.t", way << 2);
    write_text(path, how, out);
}

void write_objects(encoding how, const char *objects) {
    buffer *out = &(buffer){0};
    add(out, "Tr_Worldfile ( ");
    for (char *at, *end; (at = strchr(objects, '@')) != NULL; objects = end) {
        const double x = strtod(at + 1, &end), z = strtod(end + 1, &end);
        add(out, "%.*sPosition ( %f 50.0 %f ) QDirection ( 0.0 0.0 0.0 1.0 )", (int)(at - objects),
            objects, x, z);
    }
    add(out, "%s )", objects);
    write_text(WORLD_FILE, how, out);
}

/* Houses in rows, well away from the line. */
static void write_further_objects(encoding how, int tile_z) {
    buffer *out = &(buffer){0};
    add(out, "Tr_Worldfile ( ");
    for (int i = 0; i < 700; i++) {
        add(out,
            "Static ( UiD ( %d ) FileName ( house.s ) Position ( %d.0 50.0 %d.0 ) "
            "QDirection ( 0.0 0.0 0.0 1.0 ) ) ",
            100 + i, -60 - i % 14 * 40, i / 14 * 40 - 1000);
    }
    add(out, ")");
    char path[128];
    snprintf(path, sizeof path, ROUTE "/World/w%+07d%+07d.w", TILE_X, tile_z);
    write_text(path, how, out);
}

static void print_section(buffer *out, int kind, int uid, double x, double z, double heading) {
    const int tile_z = TILE_Z + (int)floor(z / 2048 + 0.5);
    add(out, "%d 1 %d %d %d 0 1 00 %d %d %f 50 %f 0 %f 0 ", kind, TILE_X, tile_z, uid, TILE_X,
        tile_z, x, z - 2048 * (tile_z - TILE_Z), heading);
}

static void print_platform(buffer *out, int item, double from_m, const char *station) {
    for (int end = 0; end < 2; end++) {
        add(out,
            "PlatformItem ( TrItemId ( %d ) TrItemSData ( %f 00000002 ) "
            "PlatformTrItemData ( 00000000 %d ) PlatformName ( \"%s 1\" ) Station ( \"%s",
            item + end, from_m + 100 * end, item + 1 - end, station, station);
        for (int i = 0; i < 500; i++) {
            add(out, "\r\n");
        }
        add(out, "\" ) ) ");
    }
}

static void write_database(encoding how, int main_sections) {
    const double turn = 20 * acos(-1) / 180, x = 500 * (1 - cos(turn)), z = 500 * sin(turn) - 300;
    const char *uid = "UiD ( 0 0 1 0 -6124 15147";
    buffer *out = &(buffer){0};
    add(out,
        "TrackDB ( Serial ( 1 ) TrackNodes ( 7 "
        "TrackNode ( 1 TrEndNode ( 0 ) %s 0 50 -900 0 0 0 ) TrPins ( 1 0 TrPin ( 2 1 ) ) ) "
        "TrackNode ( 2 TrVectorNode ( TrVectorSections ( 3 ",
        uid);
    for (int i = 0; i < 3; i++) {
        print_section(out, i == 1 ? 40000 : 1, 1 + i, 0, -900 + 200 * i, 0);
    }
    add(out,
        ") TrItemRefs ( 2 TrItemRef ( 0 ) TrItemRef ( 1 ) ) ) "
        "TrPins ( 1 1 TrPin ( 1 1 ) TrPin ( 3 1 ) ) ) "
        "TrackNode ( 3 TrJunctionNode ( 0 1 0 ) %s 0 50 -300 0 0 0 ) "
        "TrPins ( 1 2 TrPin ( 2 0 ) TrPin ( 4 1 ) TrPin ( 6 1 ) ) ) "
        "TrackNode ( 4 TrVectorNode ( TrVectorSections ( %d ",
        uid, main_sections);
    for (int i = 0; i < main_sections; i++) {
        print_section(out, 1, 10 + i % 20, 0, -300 + 200 * i, 0);
    }
    add(out,
        ") TrItemRefs ( 4 TrItemRef ( 2 ) TrItemRef ( 3 ) TrItemRef ( 6 ) TrItemRef ( 7 ) ) ) "
        "TrPins ( 1 1 TrPin ( 3 0 ) TrPin ( 5 1 ) ) ) "
        "TrackNode ( 5 TrEndNode ( 0 ) %s 0 50 %d 0 0 0 ) TrPins ( 1 0 TrPin ( 4 0 ) ) ) "
        "TrackNode ( 6 TrVectorNode ( TrVectorSections ( 2 ",
        uid, 200 * main_sections - 300);
    print_section(out, 2, 4, 0, -300, 0);
    print_section(out, 1, 5, x, z, turn);
    add(out,
        ") TrItemRefs ( 2 TrItemRef ( 4 ) TrItemRef ( 5 ) ) ) "
        "TrPins ( 1 1 TrPin ( 3 0 ) TrPin ( 7 1 ) ) ) "
        "TrackNode ( 7 TrEndNode ( 0 ) %s %f 50 %f 0 0 0 ) TrPins ( 1 0 TrPin ( 6 0 ) ) ) "
        ") TrItemTable ( 8 ",
        uid, x + 200 * sin(turn), z + 200 * cos(turn));
    print_platform(out, 0, 20, "Alpha");
    print_platform(out, 2, 800, "Beta");
    print_platform(out, 4, 250, "Gamma");
    add(out, "SpeedPostItem ( TrItemId ( 6 ) TrItemSData ( 200 00000002 ) "
             "SpeedpostTrItemData ( 898 20 " FACING_SOUTH " ) ) "
             "SpeedPostItem ( TrItemId ( 7 ) TrItemSData ( 250 00000002 ) "
             "SpeedpostTrItemData ( 642 18 " FACING_NORTH " ) ) ) )");
    write_text(ROUTE "/sample.TDB", how, out);
}

static void write_journeys(encoding how, int main_sections) {
    const char *tile = "TrackPDP ( -6124 15147";
    write_blocks(
        ROUTE "/Paths/Main.PAT", how,
        "TrackPDPs ( %s 0 50 -890 1 1 ) %s 0 50 %d 1 1 ) %s 0 50 -300 2 0 ) ) "
        "TrackPath ( Name ( \"Main \" + \"line\" ) TrPathStart ( Alpha ) TrPathEnd ( Beta ) "
        "TrPathNodes ( 3 TrPathNode ( 00000000 2 4294967295 0 ) "
        "TrPathNode ( 00000000 4294967295 4294967295 1 ) "
        "TrPathNode ( 00000000 1 4294967295 2 ) ) )",
        tile, tile, 200 * main_sections - 310, tile);
    write_blocks(ROUTE "/Paths/shunt.pat", how,
                 "TrackPDPs ( %s 0 50 0 1 1 ) %s 0 50 -300 2 0 ) %s 0 50 -600 1 1 ) "
                 "%s 64.356 50 -35.021 1 1 ) ) TrackPath ( Name ( Shunt ) TrPathNodes ( 5 "
                 "TrPathNode ( 00000000 1 4294967295 0 ) TrPathNode ( 00000000 2 4294967295 1 ) "
                 "TrPathNode ( 00000001 3 4294967295 2 ) TrPathNode ( 00000000 4 4294967295 1 ) "
                 "TrPathNode ( 00000000 4294967295 4294967295 3 ) ) )",
                 tile, tile, tile, tile);
    write_blocks(ROUTE "/Services/early.srv", how,
                 "Service_Definition ( Train_Config ( \"local & goods\" ) PathID ( main ) )");
    write_blocks(
        ROUTE "/Activities/Early.act", how,
        "Tr_Activity ( Tr_Activity_Header ( Name ( \"Early turn\" ) StartTime ( 11 30 0 ) "
        "Season ( 3 ) Weather ( 1 ) ) Tr_Activity_File ( Player_Service_Definition ( early "
        "Player_Traffic_Definition ( 41400 ArrivalTime ( 41700 ) PlatformStartID ( 3 ) ) ) ) )");
}

static void write_train(encoding how, encoding as_text) {
    write_blocks(
        "trains/consists/Local & Goods.con", as_text,
        "Train ( TrainCfg ( local Name ( \"Local goods\" ) Engine ( EngineData ( loco stock ) ) "
        "Wagon ( WagonData ( van stock ) Flip ( ) ) Wagon ( WagonData ( VAN STOCK ) ) ) )");
    write_blocks(
        TRAINSET "/Loco.eng", as_text,
        "Wagon ( loco comment ( 36\" wheels ) WagonShape ( loco.s ) Coupling ( Size ( 1 1 1 ) ) ) "
        "Size ( 3m 400cm 50ft ) Mass ( 80t ) DerailRailForce ( 2.5*107t ) ( nameless ) ) "
        "Engine ( loco Wagon ( loco ) include ( \"..\\\\common\\\\power.inc\" ) )");
    write_plain("trains/trainset/Common/Power.inc",
                "MaxPower ( 1000hp ) MaxForce( 200kN # at rest )\nMaxVelocity ( 90km/h )");
    write_blocks(
        TRAINSET "/van.wag", as_text,
        "Wagon ( van WagonShape ( van.s ) Size ( 3 3 10 ) Mass ( 20t-us ) WheelRadius ( 20in ) "
        "ORTSFreightAnims ( FreightAnimStatic ( Shape ( crate.s ) Offset ( 0, 3, 2 ) ) ) )");
    write_box(TRAINSET "/loco.s", how, (box_desc){"loco.ace", .size_m = {3, 4, 15}});
    write_box(TRAINSET "/van.s", how, (box_desc){"van.ace", .size_m = {3, 3, 9}});
    write_box(TRAINSET "/crate.s", how, (box_desc){"crate.ace", .size_m = {2, 2, 2}});
    write_texture(TRAINSET "/loco.ace", ACE_DXT1, BLUE, BLUE);
    write_texture(TRAINSET "/van.ace", ACE_PLANAR, CYAN, CYAN);
    write_texture(TRAINSET "/crate.dds", DDS_DXT5, MAGENTA, MAGENTA);
}

void write_sample(encoding how, int tiles) {
    const encoding as_text = how >= BINARY ? UTF16_TEXT : how;
    const int main_sections = 5 + (tiles - 1) * 2048 / 200;
    write_blocks(
        ROUTE "/Sample.trk", as_text,
        "Tr_RouteFile ( RouteID ( SAMPLE ) Name ( \"Sämple \\\"line\\\"\" ) FileName ( Sample ) "
        "Electrified ( 00000001 ) OverheadWireHeight ( 6m ) SpeedLimit ( 72km/h ) )");
    write_blocks("Global/TSection.dat", as_text,
                 "_INFO ( 30\" gauge ( or so ) ) TrackSections ( 40000 "
                 "TrackSection ( 1 SectionSize ( 1.5 200 ) ) "
                 "TrackSection ( 2 SectionSize ( 1.5 0 ) SectionCurve ( 500 20 ) ) ) "
                 "TrackShapes ( 2 TrackShape ( 1 FileName ( track.s ) MainRoute ( 0 ) ) )");
    write_blocks(ROUTE "/tsection.dat", as_text,
                 "TrackSections ( 1 TrackSection ( SectionCurve ( 0 ) 40000 2.0e+002 0 ) )");
    write_blocks(
        ROUTE "/sigcfg.dat", as_text,
        "LightsTab ( 1 LightsTabEntry ( \"Amber\" colour ( 255 255 200 0 ) ) ) "
        "SignalTypes ( 1 SignalType ( Head SignalLights ( 1 SignalLight ( 0 amber "
        "Position ( 0 7 1 ) Radius ( 1 ) ) ) SignalDrawStates ( 2 SignalDrawState ( 0 Dark ) "
        "SignalDrawState ( 1 Lit DrawLights ( 1 DrawLight ( 0 ) ) ) ) SignalAspects ( 2 "
        "SignalAspect ( CLEAR_2 lit ) SignalAspect ( STOP dark ) ) ) ) "
        "SignalShapes ( 1 SignalShape ( \"Signal.s\" \"A signal\" SignalSubObjs ( 2 "
        "SignalSubObj ( 0 main \"Its head\" SigSubSType ( head ) ) "
        "SignalSubObj ( 1 top \"A plate\" ) ) ) )");
    write_database(as_text, main_sections);
    write_journeys(as_text, main_sections);
    write_train(how, as_text);
    for (int i = 0; i < tiles; i++) {
        write_terrain(how, TILE_Z + i);
        write_further_objects(how, TILE_Z + i);
    }
    write_objects(
        how,
        "Static ( UiD ( 50 ) FileName ( HÖUSE.S ) Position ( 30.0 50.0 -800.0 ) "
        "QDirection ( 0.0 -0.70710678 0.0 0.70710678 ) ) Ruler ( UiD ( 51 ) ) "
        "Signal ( UiD ( 52 ) FileName ( signal.s ) @-5,-700 SignalSubObj ( 0x00000001 ) ) "
        "Forest ( UiD ( 53 ) TreeTexture ( tree.ace ) Area ( 100.0 50.0 ) Population ( 40 ) "
        "TreeSize ( 6.0 10.0 ) ScaleRange ( 0.8 1.2 ) @-100,-600 ) "
        "Transfer ( UiD ( 54 ) FileName ( yard.ace ) Width ( 20.0 ) Height ( 40.0 ) @40,-700 ) "
        "Dyntrack ( UiD ( 2 ) TrackSections ( TrackSection ( SectionCurve ( 0 ) 40000 200.0 0.0 ) "
        "TrackSection ( SectionCurve ( 1 ) -1 0.0 0.0 ) ) @0,-700 )");
    write_box(ROUTE "/Shapes/höuse.s", how, (box_desc){"wall.ace", .size_m = {10, 8, 20}});
    write_box(ROUTE "/Shapes/house.s", how, (box_desc){"wall.ace", .size_m = {10, 8, 10}});
    write_box(ROUTE "/Shapes/signal.s", how,
              (box_desc){"wall.ace", .size_m = {1, 5, 1}, .lift_m = 9});
    write_texture(ROUTE "/Textures/Wall.ace", ACE_PLANAR_ZLIB_LEVELS, YELLOW, RED);
    write_texture(ROUTE "/Textures/tree.ace", ACE_DXT1, 0, 0x008000ff);
    write_texture(ROUTE "/Textures/yard.dds", DDS_DXT3, WHITE, WHITE);
    write_texture(ROUTE "/Terrtex/grass.ace", ACE_DXT1, GREEN, GREEN);
    write_texture(ROUTE "/Terrtex/snow/grass.ace", ACE_DXT1, WHITE, WHITE);
    write_texture(ROUTE "/Terrtex/microtex.dds", DDS_PLAIN, 0x808080ff, 0x808080ff);
}
