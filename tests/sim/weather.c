/* The weather and the sun. */
#include "sim/common/weather.h"

#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

START_TEST(weather_changes_gradually_and_settles) {
    sim_weather weather = sim_weather_settled(SIM_WEATHER_CLEAR);
    weather.kind = SIM_WEATHER_SNOW;
    sim_weather_step(&weather, 1);
    ASSERT_NEAR(weather.snow, 0.1, 1e-9);
    ck_assert(weather.snow_cover > 0 && weather.snow_cover < weather.snow);
    for (int second = 0; second < 100; second++) {
        sim_weather_step(&weather, 1);
    }
    const sim_weather settled = sim_weather_settled(SIM_WEATHER_SNOW);
    ck_assert(weather.cloud == settled.cloud && weather.fog == settled.fog);
    ck_assert(weather.snow == 1 && weather.snow_cover == 1 && weather.rain == 0);
    ck_assert_str_eq(sim_weather_name(weather.kind), "snow");
}
END_TEST

START_TEST(the_sun_goes_from_east_to_west_on_the_side_of_the_equator) {
    const double latitude = _i == 0 ? 46 : -46;
    const sim_vec3 noon = sim_sun_direction(12, latitude);
    ASSERT_NEAR(asin(noon.y) / SIM_RADIANS_PER_DEGREE, 90 - 46 + 12, 1e-9);
    ck_assert(noon.z * latitude > 0);
    ck_assert(sim_sun_direction(8, latitude).x > 0 && sim_sun_direction(16, latitude).x < 0);
    ck_assert(sim_sun_direction(0, latitude).y < 0);
    ASSERT_NEAR(sim_length(sim_sun_direction(9.5, latitude)), 1, 1e-12);
}
END_TEST

SUITE(TEST(weather_changes_gradually_and_settles),
      TEST_EACH(the_sun_goes_from_east_to_west_on_the_side_of_the_equator, 2))
