#include "sim/common/weather.h"

#define SKY_CHANGE_S 10.0
#define SNOW_COVER_CHANGE_S 60.0
#define SUN_DECLINATION_DEG 12.0

static const struct {
    const char *name;
    sim_weather settled;
} KINDS[SIM_WEATHER_KIND_COUNT] = {
    [SIM_WEATHER_CLEAR] = {"clear", {.cloud = 0.3}},
    [SIM_WEATHER_RAIN] = {"rain", {.cloud = 1, .fog = 0.25, .rain = 1}},
    [SIM_WEATHER_SNOW] = {"snow", {.cloud = 0.95, .fog = 0.4, .snow = 1, .snow_cover = 1}},
    [SIM_WEATHER_FOG] = {"fog", {.cloud = 0.8, .fog = 1}},
};

sim_weather sim_weather_settled(sim_weather_kind kind) {
    sim_weather weather = KINDS[kind].settled;
    weather.kind = kind;
    return weather;
}

static void approach(double *amount, double target, double most) {
    *amount = sim_clamp(target, *amount - most, *amount + most);
}

void sim_weather_step(sim_weather *weather, double step_s) {
    const sim_weather *target = &KINDS[weather->kind].settled;
    const double most = step_s / SKY_CHANGE_S;
    approach(&weather->cloud, target->cloud, most);
    approach(&weather->fog, target->fog, most);
    approach(&weather->rain, target->rain, most);
    approach(&weather->snow, target->snow, most);
    approach(&weather->snow_cover, target->snow_cover, step_s / SNOW_COVER_CHANGE_S);
}

const char *sim_weather_name(sim_weather_kind kind) {
    return KINDS[kind].name;
}

sim_vec3 sim_sun_direction(double hour, double latitude_deg) {
    const double latitude = latitude_deg * SIM_RADIANS_PER_DEGREE;
    const double declination = copysign(SUN_DECLINATION_DEG, latitude) * SIM_RADIANS_PER_DEGREE;
    const double hour_angle = (hour - 12) * SIM_PI / 12;
    const double in_meridian = cos(declination) * cos(hour_angle);
    return (sim_vec3){
        .x = -cos(declination) * sin(hour_angle),
        .y = cos(latitude) * in_meridian + sin(latitude) * sin(declination),
        .z = sin(latitude) * in_meridian - cos(latitude) * sin(declination),
    };
}
