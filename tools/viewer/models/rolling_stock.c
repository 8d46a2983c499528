#include "tools/viewer/models/rolling_stock.h"

#include "tools/viewer/models/props.h"
#include "tools/viewer/models/trackwork.h"

static const double coupler_m = 0.35;
static const double nose_m = 2.0;

static const vw_paint red = {0xc81e1a, .gloss = 45};
static const vw_paint white = {0xe8e6e0, .gloss = 35};
static const vw_paint silver = {0xa8acb0, .gloss = 30, .grain = 25};
static const vw_paint charcoal = {0x34363a, .gloss = 10};
static const vw_paint black = {.rgb = 0x1c1c1e};
static const vw_paint lit_glass = {0x1c2834, .gloss = 127, .glow = 130};
static const vw_paint dark_glass = {0x161e28, .gloss = 127};
static const vw_paint lamp = {0xfffaf0, .glow = 255};

/* The right half of the body, from the skirt to the middle of the roof, with how far a nose is
 * raked back at each height. A band is what lies between one point and the next. */
static const struct {
    double x, y, rake_m;
} outline[] = {{1.24, 0.72, 0.22}, {1.36, 1.05, 0.04}, {1.38, 1.72, 0},
               {1.38, 1.88, 0.02}, {1.38, 2.08, 0.06}, {1.32, 3.05, 0.50},
               {1.10, 3.48, 0.76}, {0.72, 3.70, 1.05}, {0, 3.78, 1.25}};
enum { BAND_SKIRT, BAND_STRIPE = 2, BAND_WINDOW = 4, BAND_COVE, BAND_ROOF, BAND_COUNT = 8 };

typedef enum panel { PANEL_PLAIN, PANEL_WINDOW, PANEL_CAB, PANEL_DOOR, PANEL_GRILLE } panel;

/* A cross-section of the body: where it is, and how far it has narrowed and leant into a nose. */
typedef struct rib {
    double z, width, rake;
} rib;

static vw_paint band_paint(panel kind, size_t band) {
    if (band == BAND_SKIRT) {
        return charcoal;
    }
    if (band >= BAND_ROOF) {
        return silver;
    }
    if (kind == PANEL_WINDOW && band >= BAND_WINDOW) {
        return lit_glass;
    }
    if (band == BAND_WINDOW && kind != PANEL_PLAIN) {
        return kind == PANEL_GRILLE ? charcoal : dark_glass;
    }
    if (kind == PANEL_DOOR && band < BAND_WINDOW) {
        return silver;
    }
    return band == BAND_STRIPE ? white : red;
}

static sim_vec3 rib_point(rib at, size_t index, double side) {
    return VEC(side * outline[index].x * at.width, outline[index].y,
               at.z + outline[index].rake_m * at.rake);
}

/* `front` is at the lesser z. */
static void add_panel(vw_builder *mesh, rib front, rib rear, panel kind) {
    for (size_t band = 0; band < BAND_COUNT; band++) {
        builder_quad(mesh, rib_point(rear, band, 1), rib_point(front, band, 1),
                     rib_point(front, band + 1, 1), rib_point(rear, band + 1, 1),
                     band_paint(kind, band));
        builder_quad(mesh, rib_point(front, band, -1), rib_point(rear, band, -1),
                     rib_point(rear, band + 1, -1), rib_point(front, band + 1, -1),
                     band_paint(kind, band));
    }
}

static void add_straight(vw_builder *mesh, double from_z, double to_z, panel kind) {
    add_panel(mesh, (rib){from_z, 1, 0}, (rib){to_z, 1, 0}, kind);
}

static void add_end_wall(vw_builder *mesh, rib at, panel kind) {
    for (size_t band = 0; band < BAND_COUNT; band++) {
        builder_quad(mesh, rib_point(at, band, 1), rib_point(at, band, -1),
                     rib_point(at, band + 1, -1), rib_point(at, band + 1, 1),
                     band_paint(kind, band));
    }
}

static void add_nose(vw_builder *mesh, double z) {
    const rib face = {z, 0.76, 1};
    const rib cheek = {z + 0.35, 0.96, 0.9};
    const rib door = {z + 0.75, 1, 0.6};
    add_end_wall(mesh, face, PANEL_CAB);
    add_panel(mesh, face, cheek, PANEL_PLAIN);
    add_panel(mesh, cheek, door, PANEL_PLAIN);
    add_panel(mesh, door, (rib){z + nose_m, 1, 0}, PANEL_CAB);
    const sim_vec3 lamps[] = {{-0.72, 1.4, z}, {0.72, 1.4, z}, {0, 3.27, z + 0.58}};
    for (size_t i = 0; i < LENGTH_OF(lamps); i++) {
        builder_rod(mesh, sim_add(lamps[i], VEC(0, 0, -0.04)), sim_add(lamps[i], VEC(0, 0, 0.2)),
                    0.14, 8, lamp);
    }
    for (int side = -1; side <= 1; side += 2) { /* a snow plough */
        builder_rod(mesh, VEC(0, 0.45, z + 0.1), VEC(side * 1.1, 0.45, z + 0.75), 0.36, 4,
                    charcoal);
    }
}

static void add_vestibule(vw_builder *mesh, double z) {
    add_end_wall(mesh, (rib){z, 1, 0}, PANEL_PLAIN);
    add_straight(mesh, z, z + 0.4, PANEL_PLAIN);
    add_straight(mesh, z + 0.4, z + 1.3, PANEL_DOOR);
    add_straight(mesh, z + 1.3, z + nose_m, PANEL_PLAIN);
    builder_box(mesh, VEC(-0.6, 1.05, z - coupler_m - 0.1), VEC(0.6, 3.2, z), black);
}

/* Panels of one kind with pillars between them, from -half_m to half_m. */
static void add_sides(vw_builder *mesh, double half_m, panel kind, double pillar_m) {
    const int count = (int)fmax(1, round(half_m));
    const double pitch_m = (2 * half_m - pillar_m) / count;
    for (int i = 0; i <= count; i++) {
        const double z = -half_m + i * pitch_m;
        add_straight(mesh, z, z + pillar_m, PANEL_PLAIN);
        if (i < count) {
            add_straight(mesh, z + pillar_m, z + pitch_m, kind);
        }
    }
}

static void add_pantograph(vw_builder *mesh, double z, double top_m) {
    const sim_vec3 knee = {0, (3.95 + top_m) / 2, z - 1.2};
    builder_box(mesh, VEC(-0.5, 3.7, z - 0.5), VEC(0.5, 3.95, z + 0.6), charcoal);
    for (int side = -1; side <= 1; side += 2) {
        builder_rod(mesh, VEC(side * 0.3, 3.95, z + 0.3), knee, 0.045, 3, charcoal);
        builder_rod(mesh, knee, VEC(side * 0.3, top_m, z + 0.2), 0.035, 3, charcoal);
    }
    builder_rod(mesh, VEC(-0.85, top_m, z + 0.2), VEC(0.85, top_m, z + 0.2), 0.06, 4, black);
}

hw_mesh rolling_stock_create_car(hw_engine *engine, vw_car_kind kind, const sim_car *car) {
    vw_builder mesh = builder_begin();
    const double half_m = car->length_m / 2 - coupler_m;
    const bool pulls = kind == CAR_LOCOMOTIVE || kind == CAR_DIESEL_LOCOMOTIVE;
    for (int end = 0; end < 2; end++) {
        mesh.place = basis_facing(VEC(0, 0, 0), VEC(0, 0, end ? 1 : -1));
        if (pulls || (kind == CAR_DRIVING_COACH && end)) {
            add_nose(&mesh, -half_m);
        } else {
            add_vestibule(&mesh, -half_m);
        }
    }
    builder_reset_place(&mesh);
    const double tank_m = car->bogie_spacing_m / 2 - 2;
    builder_box(&mesh, VEC(-1.2, 0.7, -half_m + 0.3), VEC(1.2, 0.9, half_m - 0.3), black);
    builder_box(&mesh, VEC(-0.15, 0.75, -car->length_m / 2), VEC(0.15, 1, car->length_m / 2),
                black);
    builder_box(&mesh, VEC(-1.1, 0.28, -tank_m), VEC(1.1, 0.7, tank_m), charcoal);
    if (kind == CAR_LOCOMOTIVE) {
        add_pantograph(&mesh, half_m - 3.6, PROP_WIRE_HEIGHT_M - 0.05);
        add_pantograph(&mesh, 4.2 - half_m, 4.15);
    }
    if (pulls) {
        add_sides(&mesh, half_m - nose_m, PANEL_GRILLE, 0.9);
        builder_box(&mesh, VEC(-0.7, 3.6, -1.6), VEC(0.7, 4.05, 1.6), charcoal);
    } else {
        add_sides(&mesh, half_m - nose_m, PANEL_WINDOW, 0.28);
        for (int end = -1; end <= 1; end += 2) {
            builder_box(&mesh, VEC(-0.55, 3.6, end * (half_m - 2)),
                        VEC(0.55, 3.95, end * (half_m - 3.8)), silver);
        }
    }
    return builder_create(&mesh, engine);
}

hw_mesh rolling_stock_create_bogie(hw_engine *engine) {
    const vw_paint tyre = {0x55504c, .gloss = 40};
    vw_builder mesh = builder_begin();
    for (int side = -1; side <= 1; side += 2) {
        const double x = side * TRACKWORK_HALF_GAUGE_M;
        builder_box(&mesh, VEC(x + side * 0.12, 0.36, -1.25), VEC(x + side * 0.28, 0.6, 1.25),
                    charcoal);
        for (int axle = -1; axle <= 1; axle += 2) {
            builder_rod(&mesh, VEC(x - 0.07, 0.42, axle), VEC(x + 0.07, 0.42, axle), 0.43, 10,
                        tyre);
        }
    }
    builder_box(&mesh, VEC(-1.1, 0.3, -0.3), VEC(1.1, 0.8, 0.3), black);
    return builder_create(&mesh, engine);
}

hw_mesh rolling_stock_create_shade(hw_engine *engine) {
    vw_builder mesh = builder_begin();
    builder_quad(&mesh, VEC(-1.6, -0.1, 0.5), VEC(1.6, -0.1, 0.5), VEC(1.6, -0.1, -0.5),
                 VEC(-1.6, -0.1, -0.5), (vw_paint){0});
    return builder_create(&mesh, engine);
}

hw_mesh rolling_stock_create_cab(hw_engine *engine) {
    const vw_paint desk = {0x3c4248, .gloss = 8};
    vw_builder mesh = builder_begin();
    builder_quad(&mesh, VEC(-1.4, -0.85, -0.5), VEC(1.4, -0.85, -0.5), VEC(1.4, -0.6, -1.3),
                 VEC(-1.4, -0.6, -1.3), desk);
    builder_box(&mesh, VEC(-1.4, -2, -0.5), VEC(1.4, -0.85, 1), black);
    builder_box(&mesh, VEC(-1.4, 0.66, -1.15), VEC(1.4, 0.8, 1), charcoal);
    builder_box(&mesh, VEC(-1.4, -1, 0.9), VEC(1.4, 0.8, 1), desk);
    builder_rod(&mesh, VEC(-1.4, -0.6, -1.3), VEC(1.4, -0.6, -1.3), 0.03, 6, black);
    for (int side = -1; side <= 1; side += 2) {
        builder_rod(&mesh, VEC(side * 1.22, -0.7, -1.3), VEC(side * 1.08, 0.7, -1.1), 0.06, 6,
                    charcoal);
    }
    return builder_create(&mesh, engine);
}
