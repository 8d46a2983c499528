#include "tools/viewer/draw/atmosphere.h"

/* Linear colours, already exposed as an eye would adapt. */
typedef struct palette {
    double sun_height; /* the sine of its elevation */
    sim_vec3 light, ambient, zenith, horizon, glow;
} palette;

/* Below this height of the sun, the moon takes over. */
static const double moonrise = -0.03;

/* clang-format off */
static const palette palettes[] = {
    {-0.26, {0.085, 0.120, 0.230}, {0.036, 0.052, 0.120}, {0.003, 0.007, 0.022}, {0.018, 0.030, 0.070}, {0, 0, 0}},
    {-0.12, {0.015, 0.022, 0.040}, {0.130, 0.165, 0.320}, {0.010, 0.022, 0.075}, {0.060, 0.068, 0.140}, {0.22, 0.08, 0.02}},
    {-0.03, {0, 0, 0},             {0.420, 0.430, 0.640}, {0.040, 0.080, 0.230}, {0.270, 0.215, 0.300}, {0.95, 0.28, 0.03}},
    { 0.03, {3.40, 1.15, 0.42},    {0.560, 0.560, 0.740}, {0.060, 0.130, 0.350}, {0.460, 0.360, 0.390}, {1.25, 0.46, 0.06}},
    { 0.17, {2.80, 1.75, 0.90},    {0.480, 0.550, 0.760}, {0.065, 0.175, 0.500}, {0.540, 0.560, 0.650}, {0.85, 0.48, 0.14}},
    { 0.45, {1.95, 1.76, 1.42},    {0.320, 0.420, 0.620}, {0.060, 0.195, 0.620}, {0.500, 0.660, 0.900}, {0.34, 0.27, 0.15}},
};
/* clang-format on */

static palette palette_at(double sun_height) {
    const palette *low = palettes;
    while (low + 2 < palettes + LENGTH_OF(palettes) && low[1].sun_height < sun_height) {
        low++;
    }
    const palette *high = low + 1;
    const double t =
        sim_clamp((sun_height - low->sun_height) / (high->sun_height - low->sun_height), 0, 1);
    return (palette){sun_height,
                     sim_mix(low->light, high->light, t),
                     sim_mix(low->ambient, high->ambient, t),
                     sim_mix(low->zenith, high->zenith, t),
                     sim_mix(low->horizon, high->horizon, t),
                     sim_mix(low->glow, high->glow, t)};
}

/* Cloud spreads the sun's light over a grey sky. */
static palette under_cloud(palette clear, double overcast, double gloom) {
    const double brightness = (clear.horizon.x + clear.horizon.y + clear.horizon.z) / 3;
    const sim_vec3 grey = sim_scale(
        sim_mix(sim_scale(VEC(0.92, 0.98, 1.08), brightness), clear.horizon, 0.12), 1 - gloom);
    return (palette){clear.sun_height,
                     sim_scale(clear.light, 1 - 0.93 * overcast),
                     sim_mix(clear.ambient, sim_scale(grey, 1.75), overcast),
                     sim_mix(clear.zenith, sim_scale(grey, 0.9), overcast),
                     sim_mix(clear.horizon, grey, overcast),
                     sim_scale(clear.glow, 1 - 0.85 * overcast)};
}

vw_atmosphere atmosphere_at(double hour, double latitude_deg, const sim_weather *weather,
                            double horizon_m) {
    const sim_vec3 sun = sim_sun_direction(hour, latitude_deg);
    const double overcast = fmax(sim_smoothstep(0.4, 0.95, weather->cloud), weather->fog);
    const palette colors = under_cloud(palette_at(sun.y), overcast, 0.4 * weather->rain);
    const sim_vec3 moon = sim_normalize(VEC(-sun.x, 0.3 - 0.4 * sun.y, -sun.z));
    const sim_vec3 light = sun.y < moonrise ? moon : sun;
    return (vw_atmosphere){
        .light_direction = {XYZ_FLOAT(light)},
        .day_phase = (float)(1 - fabs(hour - 12) / 12),
        .light_color = {XYZ_FLOAT(colors.light)},
        .evening = hour > 12,
        .sun_direction = {XYZ_FLOAT(sun)},
        .night = (float)sim_smoothstep(-0.08, -0.24, sun.y),
        .ambient = {XYZ_FLOAT(colors.ambient)},
        .lamps = (float)sim_smoothstep(0.09, 0.02, sun.y),
        .zenith = {XYZ_FLOAT(colors.zenith)},
        .cloud = (float)weather->cloud,
        .horizon = {XYZ_FLOAT(colors.horizon)},
        .haze_per_m = (float)(pow(130, sqrt(weather->fog)) / 30000),
        .glow = {XYZ_FLOAT(colors.glow)},
        .horizon_m = (float)horizon_m,
    };
}

double atmosphere_clears_skyline(const vw_atmosphere *air, vw_daylight daylight) {
    const double first = air->evening > 0 ? daylight.evening : daylight.morning;
    return air->sun_direction[1] < moonrise
               ? 1
               : sim_smoothstep(-0.008, 0.012, air->day_phase - first / UINT8_MAX);
}
