#include "tools/viewer/models/props.h"

#include "tools/viewer/common/noise.h"
#include "tools/viewer/models/station.h"

static const hw_vertex_layout instance_layout = {
    sizeof(vw_prop_instance),
    {[4] = {HW_ATTRIBUTE_FLOAT3, offsetof(vw_prop_instance, position)},
     [5] = {HW_ATTRIBUTE_FLOAT3, offsetof(vw_prop_instance, yaw_rad)},
     [6] = {HW_ATTRIBUTE_UNORM8X4, offsetof(vw_prop_instance, tint)},
     [7] = {HW_ATTRIBUTE_UNORM8X4, offsetof(vw_prop_instance, light)}}};

static const vw_paint bark = {.rgb = 0x54443a};
static const vw_paint steel = {.rgb = 0x767c7c, .gloss = 20};

/* A skirt of boughs. If `ragged`, every other point of its hem is drawn in, between two boughs. */
static void add_boughs(vw_builder *mesh, double hem_m, double top_m, double radius_m,
                       uint32_t points, bool ragged) {
    const uint32_t seed = mesh->vertex_count;
    const vw_paint crown = {ragged && top_m < 20 ? 0x2a4226 : 0x476638, .grain = 150};
    const uint32_t apex = builder_vertex(mesh, VEC(0, top_m, 0), VEC(0, 1, 0), crown);
    for (uint32_t i = 0; i < points; i++) {
        const bool notch = ragged && i % 2;
        const double luck = noise_random(i, seed, 0);
        const sim_vec3 out = direction_of(2 * SIM_PI * (i + 0.4 * luck) / points + seed, 0);
        sim_vec3 hem = sim_scale(out, radius_m * (notch ? 0.5 : 0.8 + 0.4 * luck));
        hem.y = hem_m + (notch ? 0.22 : -0.12 * luck) * (top_m - hem_m);
        const vw_paint needles = {notch ? 0x243a22 : (ragged ? 0x4c6c3a : 0x34502c), .grain = 150};
        builder_vertex(mesh, hem, VEC(out.x, 0.55, out.z), needles);
        builder_triangle(mesh, apex, apex + 1 + i, apex + 1 + (i + 1) % points);
    }
}

static void add_conifer(vw_builder *mesh, vw_prop_detail detail) {
    if (detail == PROP_FAR) {
        add_boughs(mesh, -1, 21, 4.6, 4, false);
        return;
    }
    const uint32_t tiers = detail == PROP_NEAR ? 11 : 4;
    for (uint32_t i = tiers; i-- > 0;) {
        const double t = (double)i / tiers;
        const double hem_m = 2 + 19 * t;
        add_boughs(mesh, hem_m, fmin(hem_m + 2.2 + 22.0 / tiers, 21.5), 4.3 * (1 - 0.95 * t),
                   detail == PROP_NEAR ? 16 : 10, true);
    }
    builder_rod(mesh, VEC(0, -3, 0), VEC(0, 5, 0), 0.32, detail == PROP_NEAR ? 5 : 3, bark);
}

static const vw_paint leaves[3] = {
    {0x547038, .grain = 220}, {0x425e30, .grain = 220}, {0x283c22, .grain = 220}};
static const vw_paint granite[3] = {
    {0x8c8a80, .grain = 170}, {0x74726a, .grain = 170}, {0x50524a, .grain = 170}};

/* A lumpy ball with `rings` rings of points between its poles, in shades from top to bottom. */
static void add_lump(vw_builder *mesh, sim_vec3 centre, double radius_m, uint32_t rings,
                     uint32_t points, const vw_paint shades[3]) {
    const uint32_t top = mesh->vertex_count;
    const uint32_t bottom = top + 1 + rings * points;
    for (uint32_t i = 0; i <= bottom - top; i++) {
        const uint32_t ring = (i + points - 1) / points;
        const sim_vec3 out = direction_of(2 * SIM_PI * (i + 0.5 * ring) / points + top,
                                          SIM_PI * (0.5 - ring / (rings + 1.0)));
        const double reach_m = radius_m * (0.82 + 0.36 * noise_random(i, top, 0));
        builder_vertex(mesh, sim_add(centre, sim_scale(out, reach_m)), sim_add(out, VEC(0, 0.3, 0)),
                       shades[(out.y < 0.3) + (out.y < -0.3)]);
    }
    for (uint32_t i = 0; i < points; i++) {
        uint32_t a = top + 1 + i;
        uint32_t b = top + 1 + (i + 1) % points;
        builder_triangle(mesh, top, a, b);
        for (uint32_t ring = 1; ring < rings; ring++, a += points, b += points) {
            builder_triangle(mesh, a, a + points, b);
            builder_triangle(mesh, b, a + points, b + points);
        }
        builder_triangle(mesh, bottom, b, a);
    }
}

static void add_broadleaf(vw_builder *mesh, vw_prop_detail detail) {
    if (detail == PROP_FAR) {
        add_lump(mesh, VEC(0, 7, 0), 7, 2, 4, leaves);
        return;
    }
    const uint32_t clumps = detail == PROP_NEAR ? 14 : 3;
    add_lump(mesh, VEC(0, 9, 0), detail == PROP_NEAR ? 4.4 : 5, 3, 6, leaves);
    for (uint32_t i = 0; i < clumps; i++) {
        const sim_vec3 out = direction_of(2.4 * i, -0.55 + 1.7 * i * i / (clumps * clumps));
        add_lump(mesh, sim_add(VEC(0, 7.5, 0), sim_scale(out, 4.2)),
                 detail == PROP_NEAR ? 2.3 + noise_random(i, 0, 0) * 0.8 : 3.6, 2, 6, leaves);
    }
    builder_rod(mesh, VEC(0, -3, 0), VEC(0, 7, 0), 0.42, 4, bark);
}

static void add_palm(vw_builder *mesh, vw_prop_detail detail) {
    const sim_vec3 crown = {0.8, 14, 0};
    const uint32_t fronds = detail == PROP_FAR ? 5 : (detail == PROP_MIDDLE ? 8 : 15);
    for (uint32_t i = 0; i < fronds; i++) {
        const double yaw_rad = 2.4 * i, rise_rad = 0.1 + 0.35 * (i % 3);
        const sim_vec3 bend = sim_add(crown, sim_scale(direction_of(yaw_rad, rise_rad), 2.8));
        const sim_vec3 tip = sim_add(bend, sim_scale(direction_of(yaw_rad, rise_rad - 1.1), 3));
        const sim_vec3 side = sim_scale(direction_of(yaw_rad + SIM_PI / 2, 0), 0.8);
        const sim_vec3 corners[] = {crown, sim_sub(bend, side), tip, sim_add(bend, side)};
        const uint32_t first = mesh->vertex_count;
        for (size_t k = 0; k < LENGTH_OF(corners); k++) {
            builder_vertex(mesh, corners[k], direction_of(yaw_rad, 1.1),
                           leaves[k == 0 ? 1 : i % 2]);
        }
        for (uint32_t k = 0; k < 4; k++) { /* both halves, from both sides */
            builder_triangle(mesh, first + 2 * (k % 2), first + 1 + 2 * (k / 2),
                             first + 3 - 2 * (k / 2));
        }
    }
    builder_rod(mesh, VEC(0, -3, 0), crown, 0.26, 3, (vw_paint){.rgb = 0x7c6c58});
}

static void add_vines(vw_builder *mesh) {
    static const vw_profile_point hedge[] = {{-0.5, -0.5}, {0, 1.8}, {0.5, -0.5}};
    const vw_basis near = basis_facing(VEC(0, 0, PROP_VINES_M / 2), VEC(0, 0, -1));
    const vw_basis far = basis_facing(VEC(0, 0, -PROP_VINES_M / 2), VEC(0, 0, -1));
    builder_sweep(mesh, &near, &far, hedge, LENGTH_OF(hedge), leaves[0]);
}

static void add_sleeper(vw_builder *mesh) {
    static const vw_profile_point profile[] = {
        {-0.15, -0.27}, {-0.12, -0.15}, {0.12, -0.15}, {0.15, -0.27}};
    const vw_basis left = basis_facing(VEC(-1.22, 0, 0), VEC(1, 0, 0));
    const vw_basis right = basis_facing(VEC(1.22, 0, 0), VEC(1, 0, 0));
    builder_sweep(mesh, &left, &right, profile, LENGTH_OF(profile),
                  (vw_paint){0x5c4c40, .grain = 90});
}

static void add_mast(vw_builder *mesh) {
    const double wire_m = PROP_WIRE_HEIGHT_M;
    builder_rod(mesh, VEC(2.5, -2.5, 0), VEC(2.5, wire_m + 1.5, 0), 0.13, 4, steel);
    builder_rod(mesh, VEC(2.5, wire_m + 1.15, 0), VEC(-0.1, wire_m + 0.9, 0), 0.04, 3, steel);
    builder_rod(mesh, VEC(2.5, wire_m - 0.3, 0), VEC(0.1, wire_m + 0.9, 0), 0.045, 3, steel);
    builder_rod(mesh, VEC(1.5, wire_m + 0.2, 0), VEC(-0.1, wire_m, 0), 0.03, 3, steel);
}

hw_mesh props_create(hw_engine *engine, vw_prop_kind kind, vw_prop_detail detail,
                     const vw_climate *climate) {
    vw_builder mesh = builder_begin();
    switch (kind) {
    case PROP_CONIFER:
        add_conifer(&mesh, detail);
        break;
    case PROP_BROADLEAF:
        add_broadleaf(&mesh, detail);
        break;
    case PROP_PALM:
        add_palm(&mesh, detail);
        break;
    case PROP_VINES:
        add_vines(&mesh);
        break;
    case PROP_BOULDER:
        add_lump(&mesh, VEC(0, -0.1, 0), 1, 2, detail == PROP_FAR ? 3 : 5, granite);
        break;
    case PROP_HOUSE:
        station_build_house(&mesh, 4.5, 5.5, detail != PROP_FAR, climate);
        break;
    case PROP_SLEEPER:
        add_sleeper(&mesh);
        break;
    default:
        add_mast(&mesh);
    }
    return builder_create(&mesh, engine);
}

hw_mesh props_load_instances(hw_load *load, const vw_prop_instance *instances, uint32_t count) {
    const hw_mesh_desc desc = {
        .vertices = instances, .vertex_count = count, .layout = &instance_layout};
    return count ? hw_load_mesh(load, &desc) : (hw_mesh){0};
}
