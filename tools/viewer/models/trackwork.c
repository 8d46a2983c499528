#include "tools/viewer/models/trackwork.h"

enum { ARCH_SLICES = 8 };
static const double arch_span_m = 17;
static const double pier_half_m = 1.3;
static const double deck_half_m = 2.8;
static const double tunnel_lamp_spacing_m = 30;

static const vw_paint ballast = {0x7c746a, .grain = 255};
static const vw_paint stone = {0x968e80, .grain = 150};
static const vw_paint coping = {0xaca698, .grain = 60};
static const vw_paint lining = {0x77726a, .grain = 160};

/* The inside of a tunnel, anticlockwise from its right foot. */
static const vw_profile_point bore[] = {{2.4, -0.8},  {2.6, 3.8},  {2.25, 5.1},
                                        {1.3, 6.1},   {0, 6.45},   {-1.3, 6.1},
                                        {-2.25, 5.1}, {-2.6, 3.8}, {-2.4, -0.8}};

const sim_span *trackwork_span_at(const sim_track *track, double distance_m) {
    size_t count;
    const sim_span *span = sim_track_spans(track, &count);
    while (count > 1) {
        const size_t half = count / 2;
        span += span[half].start_m <= distance_m ? half : 0;
        count -= half;
    }
    return span;
}

double trackwork_openness(const sim_track *track, double distance_m) {
    const sim_span *span = trackwork_span_at(track, distance_m);
    if (span->structure != SIM_TUNNEL) {
        return 1;
    }
    return sim_smoothstep(14, -6, fmin(distance_m - span->start_m, span->end_m - distance_m));
}

double trackwork_gauge_scale(const sim_track *track, double distance_m) {
    const double head_mm = 65;
    const uint16_t gauge_mm = sim_track_tags(track, distance_m).gauge_mm;
    return gauge_mm ? (gauge_mm + head_mm) / (2000 * TRACKWORK_HALF_GAUGE_M) : 1;
}

/* A leg's very end belongs to the next, which faces the other way. */
sim_stretch trackwork_own_rails(const sim_track *track, size_t leg) {
    const sim_leg own = sim_track_leg(track, leg);
    return (sim_stretch){own.start_m + own.retraced_m, own.end_m - 1e-3};
}

vw_basis trackwork_move_to(vw_trackwork *self, double distance_m) {
    const double t = sim_clamp((distance_m - self->start_m) / (self->end_m - self->start_m), 0, 1);
    self->builder->light =
        (vw_exposure){daylight_mix(self->daylight[0], self->daylight[1], t),
                      .openness = unorm8(trackwork_openness(self->track, distance_m))};
    const sim_pose pose = sim_track_pose(self->track, distance_m);
    return basis_upright(sim_sub(pose.position, self->origin), pose.tangent);
}

void trackwork_sweep(vw_trackwork *self, double from_m, double to_m,
                     const vw_profile_point *profile, size_t count, vw_paint paint) {
    vw_basis near = trackwork_move_to(self, from_m);
    while (from_m < to_m) {
        const double curvature = fabs(sim_track_pose(self->track, from_m + 4).curvature_per_m);
        const double openness = trackwork_openness(self->track, from_m + 4);
        const bool at_portal = openness > 0 && openness < 1;
        const double step_m = at_portal ? 2 : sim_clamp(sqrt(0.1 / (curvature + 1e-6)), 2.5, 10);
        from_m = fmin(from_m + step_m, to_m);
        const vw_basis far = trackwork_move_to(self, from_m);
        builder_sweep(self->builder, &near, &far, profile, count, paint);
        near = far;
    }
}

static bool owns(const vw_trackwork *self, double distance_m) {
    return distance_m >= self->start_m && distance_m < self->end_m;
}

static void add_pier(vw_trackwork *self, double distance_m, double top_m) {
    vw_builder *mesh = self->builder;
    mesh->place = trackwork_move_to(self, distance_m);
    const double rail_m = mesh->place.origin.y + self->origin.y;
    const double foot_m = fmin(sim_track_ground_m(self->track, distance_m) - rail_m, top_m) - 12;
    const double batter_m = 0.025 * (top_m - foot_m);
    sim_vec3 top[4];
    sim_vec3 foot[4];
    for (int i = 0; i < 4; i++) {
        const double x = i < 2 ? 1 : -1;
        const double z = i % 3 ? -1 : 1;
        top[i] = VEC(x * (deck_half_m + 0.15), top_m, z * (pier_half_m + 0.15));
        foot[i] = VEC(top[i].x + x * batter_m, foot_m, top[i].z + z * batter_m);
    }
    for (int i = 0; i < 4; i++) {
        builder_quad(mesh, foot[i], foot[(i + 1) % 4], top[(i + 1) % 4], top[i], stone);
    }
    builder_face(mesh, top, 4, coping);
    builder_reset_place(mesh);
}

/* The walls and the vault between two places, whose undersides are at the given heights. */
static void add_slice(vw_trackwork *self, double from_m, double from_y, double to_m, double to_y) {
    const vw_basis ends[2] = {trackwork_move_to(self, from_m), trackwork_move_to(self, to_m)};
    sim_vec3 ring[2][4];
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i < 4; i++) {
            const double y = i % 3 ? (end ? to_y : from_y) : -0.6;
            ring[end][i] = basis_point(&ends[end], VEC(i < 2 ? deck_half_m : -deck_half_m, y, 0));
        }
    }
    for (int i = 0; i < 3; i++) {
        builder_quad(self->builder, ring[0][i], ring[0][i + 1], ring[1][i + 1], ring[1][i], stone);
    }
}

static void add_arch(vw_trackwork *self, double from_m, double to_m) {
    const double radius_m = fmax((to_m - from_m) / 2 - pier_half_m, 0.1);
    const double spring_y = -1.9 - radius_m;
    double before_m = from_m;
    double before_y = spring_y;
    for (int i = 0; i <= ARCH_SLICES; i++) {
        const double angle = SIM_PI * i / ARCH_SLICES;
        const double at_m = (from_m + to_m) / 2 - radius_m * cos(angle);
        const double y = spring_y + radius_m * sin(angle);
        add_slice(self, before_m, before_y, at_m, y);
        before_m = at_m;
        before_y = y;
    }
    add_slice(self, before_m, spring_y, to_m, spring_y);
    add_pier(self, from_m, spring_y);
}

static void add_viaduct(vw_trackwork *self, const sim_span *span, double from_m, double to_m) {
    static const vw_profile_point deck[] = {
        {-2.8, -0.6}, {-3.05, -0.6}, {-3.05, 0.3}, {-2.65, 0.3}, {-2.65, -0.5},
        {2.65, -0.5}, {2.65, 0.3},   {3.05, 0.3},  {3.05, -0.6}, {2.8, -0.6}};
    trackwork_sweep(self, from_m, to_m, deck, LENGTH_OF(deck), coping);
    const double length_m = span->end_m - span->start_m;
    const int64_t arches = (int64_t)ceil(length_m / arch_span_m);
    const double bay_m = length_m / (double)arches;
    for (int64_t i = (int64_t)((from_m - span->start_m) / bay_m); i < arches; i++) {
        const double pier_m = span->start_m + (double)i * bay_m;
        if (owns(self, pier_m)) {
            add_arch(self, pier_m, pier_m + bay_m);
        }
    }
    if (owns(self, span->end_m - 1)) {
        add_pier(self, span->end_m, -0.6);
    }
}

/* `inwards` is 1 where the tunnel lies at greater distances, and otherwise -1. */
static void add_portal(vw_trackwork *self, double portal_m, double inwards) {
    static const vw_profile_point gallery[] = {{-4, -2}, {-4, 7.4}, {4, 7.4}, {4, -2}};
    static const vw_profile_point wall[LENGTH_OF(bore)] = {
        {8, -3}, {8, 4}, {5.5, 8.4}, {2, 8.4}, {0, 8.4}, {-2, 8.4}, {-5.5, 8.4}, {-8, 4}, {-8, -3}};
    vw_builder *mesh = self->builder;
    const double face_m = portal_m - inwards * TRACKWORK_PORTAL_OUT_M;
    const vw_basis track = trackwork_move_to(self, face_m);
    const vw_basis face = basis_facing(track.origin, sim_scale(track.back, -inwards));
    const vw_basis inner = trackwork_move_to(self, portal_m + inwards * TRACKWORK_PORTAL_IN_M);
    const vw_basis end = basis_facing(inner.origin, sim_scale(inner.back, -inwards));
    mesh->light.openness = UINT8_MAX;
    builder_sweep(mesh, &face, &end, gallery, LENGTH_OF(gallery), stone);

    mesh->place = face;
    for (size_t i = 0; i + 1 < LENGTH_OF(bore); i++) {
        const sim_vec3 hole[] = {{bore[i].x, bore[i].y, 0}, {bore[i + 1].x, bore[i + 1].y, 0}};
        const sim_vec3 rim[] = {{wall[i].x, wall[i].y, 0}, {wall[i + 1].x, wall[i + 1].y, 0}};
        const sim_vec3 depth = {0, 0, -5};
        builder_quad(mesh, hole[0], rim[0], rim[1], hole[1], stone);
        builder_quad(mesh, rim[0], sim_add(rim[0], depth), sim_add(rim[1], depth), rim[1], stone);
        builder_rod(mesh, VEC(hole[0].x * 1.1, hole[0].y * 1.05, 0),
                    VEC(hole[1].x * 1.1, hole[1].y * 1.05, 0), 0.4, 4, coping);
    }
    builder_box(mesh, VEC(-5.8, 8.4, 0.3), VEC(5.8, 8.9, -1), coping);
    builder_reset_place(mesh);
}

static void add_tunnel(vw_trackwork *self, const sim_span *span, double from_m, double to_m) {
    static const vw_profile_point tunnel_floor[] = {{-2.6, -0.55}, {2.6, -0.55}};
    if (owns(self, span->start_m)) {
        add_portal(self, span->start_m, 1);
        from_m -= TRACKWORK_PORTAL_OUT_M;
    }
    if (to_m > span->end_m - 0.01) {
        add_portal(self, span->end_m, -1);
        to_m += TRACKWORK_PORTAL_OUT_M;
    }
    trackwork_sweep(self, from_m, to_m, bore, LENGTH_OF(bore), lining);
    trackwork_sweep(self, from_m, to_m, tunnel_floor, LENGTH_OF(tunnel_floor), lining);
    for (int i = 1; from_m + i * tunnel_lamp_spacing_m < to_m + 1; i++) {
        self->builder->place = trackwork_move_to(self, from_m + (i - 0.5) * tunnel_lamp_spacing_m);
        builder_box(self->builder, VEC(-2.6, 3.3, -0.4), VEC(-2.42, 3.42, 0.4),
                    (vw_paint){0xf0ead8, .glow = 220});
    }
    builder_reset_place(self->builder);
}

static void add_buffer_stop(vw_trackwork *self, double distance_m) {
    vw_builder *mesh = self->builder;
    mesh->place = trackwork_move_to(self, distance_m);
    builder_box(mesh, VEC(-1, -0.7, -0.15), VEC(1, 0.8, 0.15), coping);
    builder_box(mesh, VEC(-1.2, 0.8, -0.2), VEC(1.2, 1.2, 0.2), (vw_paint){.rgb = 0xc02a22});
    builder_reset_place(mesh);
}

/* Whether the leg after this one goes back over all of it, and on beyond its start. */
static bool is_overrun(const sim_track *track, size_t leg) {
    if (leg + 1 >= sim_track_leg_count(track)) {
        return false;
    }
    const sim_leg next = sim_track_leg(track, leg + 1);
    const double length_m = next.start_m - sim_track_leg(track, leg).start_m;
    return next.retraced_m > length_m - 1 && next.end_m - next.start_m > length_m + 1;
}

void trackwork_build_bed(vw_trackwork *self) {
    /* On the ground it reaches far down, to meet an embankment that a coarse tile leaves out. */
    static const vw_profile_point bed[] = {{-5.5, -4.5}, {-2.5, -0.72}, {-1.6, -0.22},
                                           {1.6, -0.22}, {2.5, -0.72},  {5.5, -4.5}};
    double from_m = self->start_m;
    while (from_m < self->end_m) {
        const sim_span *span = trackwork_span_at(self->track, from_m);
        const double to_m = span->end_m > from_m ? fmin(span->end_m, self->end_m) : self->end_m;
        const size_t trim = span->structure != SIM_ON_GROUND;
        trackwork_sweep(self, from_m, to_m, bed + trim, LENGTH_OF(bed) - 2 * trim, ballast);
        if (span->structure == SIM_VIADUCT) {
            add_viaduct(self, span, from_m, to_m);
        } else if (span->structure == SIM_TUNNEL) {
            add_tunnel(self, span, from_m, to_m);
        }
        from_m = to_m;
    }
    const size_t leg = sim_track_leg_at(self->track, self->start_m).index;
    if (self->start_m == 0 && !is_overrun(self->track, 0)) {
        add_buffer_stop(self, 0);
    }
    if (self->end_m == trackwork_own_rails(self->track, leg).end_m &&
        !is_overrun(self->track, leg + 1)) {
        add_buffer_stop(self, self->end_m);
    }
}

void trackwork_build_rails(vw_trackwork *self) {
    const vw_paint rust = {.rgb = 0x5a4032};
    const vw_paint polished = {0xb4b4b8, .gloss = 100};
    for (int side = -1; side <= 1; side += 2) {
        const double x =
            side * TRACKWORK_HALF_GAUGE_M * trackwork_gauge_scale(self->track, self->start_m);
        const vw_profile_point rail[] = {
            {x - 0.06, -0.16}, {x - 0.04, 0}, {x + 0.04, 0}, {x + 0.06, -0.16}};
        for (size_t i = 0; i < 3; i++) {
            trackwork_sweep(self, self->start_m, self->end_m, rail + i, 2,
                            i == 1 ? polished : rust);
        }
    }
}
