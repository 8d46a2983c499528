/* Models the train. Each model faces -z, about the middle of its car at the level of the rails. */
#pragma once

#include "sim/rail/train.h"

#include <headway/resource.h>

/** The driver's eye: its height, and how far it is behind the couplers. */
#define CAB_EYE_HEIGHT_M 2.85
#define CAB_EYE_SETBACK_M 1.7

typedef enum vw_car_kind {
    CAR_LOCOMOTIVE,
    CAR_DIESEL_LOCOMOTIVE,
    CAR_COACH,
    CAR_DRIVING_COACH, /* with a cab at its rear, to lead on the way back */
} vw_car_kind;

/* Each is zero on failure. Thread: updater. */

hw_mesh rolling_stock_create_car(hw_engine *engine, vw_car_kind kind, const sim_car *car);

hw_mesh rolling_stock_create_bogie(hw_engine *engine);

/** A black patch on the track under a car, a metre long. */
hw_mesh rolling_stock_create_shade(hw_engine *engine);

/** The desk and window frame that the driver sees, about the driver's eye. */
hw_mesh rolling_stock_create_cab(hw_engine *engine);
