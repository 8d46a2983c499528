/* What the user says about water. */
#pragma once

typedef enum sim_water_rule {
    SIM_WATER_AUTO, /* flat ground is water, unless the line shows it to be a plain */
    SIM_WATER_FLAT, /* all flat ground is water */
    SIM_WATER_NONE,
    SIM_WATER_LEVEL, /* as AUTO, and all ground below `level_m` is flooded to that level */
} sim_water_rule;

typedef struct sim_water_desc {
    sim_water_rule rule;
    double level_m;
} sim_water_desc;
