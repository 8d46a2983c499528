#include "sim/msts/formats/consist.h"

#include "sim/common/memory.h"

enum { MAX_LOADS = 256 };

static bool add_shape(msts_reader *r, msts_vehicle *vehicle, const char *name,
                      msts_vehicle_shape shape) {
    shape.file = msts_find(vehicle->folder, "%s", name);
    if (shape.file == NULL && name[0] != '\0') {
        msts_warn(r->file->warnings, MSTS_MISSING_SHAPE, name, "%s: its shape %s is missing",
                  r->file->label, name);
    }
    if (shape.file == NULL || !msts_has_room(r, vehicle->shape_count, MAX_LOADS, "shapes")) {
        return false;
    }
    SIM_APPEND(vehicle->shapes, vehicle->shape_count, shape);
    return true;
}

static bool read_flip(msts_reader *r) {
    return !msts_has_number(r) || msts_uint(r) != 0;
}

static void read_load(msts_reader *r, msts_vehicle *vehicle) {
    msts_vehicle_shape load = {0};
    const char *name = "";
    MSTS_EACH(r, field) {
        if (field.token == T_SHAPE) {
            name = msts_name(r);
        } else if (field.token == T_FLIP) {
            load.flipped = read_flip(r);
        } else if (field.token == T_OFFSET) {
            load.offset.x = msts_quantity(r, MSTS_METRES);
            load.offset.y = msts_quantity(r, MSTS_METRES);
            load.offset.z = -msts_quantity(r, MSTS_METRES);
        }
    }
    add_shape(r, vehicle, name, load);
}

/* A later block replaces an earlier one, as in a file that includes another and then amends it. */
typedef struct draft {
    msts_vehicle *vehicle;
    const char *body, *freight;
} draft;

static void read_wagon_field(msts_reader *r, msts_token field, draft *d) {
    msts_vehicle *vehicle = d->vehicle;
    if (field == T_WAGONSHAPE) {
        d->body = msts_name(r);
    } else if (field == T_FREIGHTANIM) {
        d->freight = msts_name(r);
    } else if (field == T_SIZE) {
        vehicle->width_m = msts_quantity(r, MSTS_METRES);
        vehicle->height_m = msts_quantity(r, MSTS_METRES);
        vehicle->length_m = msts_quantity(r, MSTS_METRES);
    } else if (field == T_WHEELRADIUS) {
        vehicle->wheel_radius_m = msts_quantity(r, MSTS_METRES);
    } else if (field == T_MASS) {
        vehicle->mass_kg = msts_quantity(r, MSTS_KILOGRAMS);
    } else if (field == T_MAXBRAKEFORCE) {
        vehicle->max_brake_n = msts_quantity(r, MSTS_NEWTONS);
    } else if (field == T_ORTSFREIGHTANIMS) {
        MSTS_EACH_OF(r, T_FREIGHTANIMSTATIC) {
            read_load(r, vehicle);
        }
    }
}

static void read_engine_field(msts_reader *r, msts_token field, draft *d) {
    if (field == T_MAXPOWER) {
        d->vehicle->power_w = msts_quantity(r, MSTS_WATTS);
    } else if (field == T_MAXFORCE) {
        d->vehicle->max_effort_n = msts_quantity(r, MSTS_NEWTONS);
    } else if (field == T_MAXVELOCITY) {
        d->vehicle->max_speed_mps = msts_quantity(r, MSTS_METRES_PER_SECOND);
    }
}

bool msts_read_vehicle(const msts_file *file, const msts_file *folder, msts_vehicle *vehicle,
                       sim_error *error) {
    *vehicle = (msts_vehicle){.file = file, .folder = folder};
    draft d = {vehicle, "", ""};
    msts_strings strings = {0};
    msts_reader r;
    msts_open(&r, file, &strings);
    void (*read_field)(msts_reader *, msts_token, draft *) = read_wagon_field;
    MSTS_EACH(&r, block) {
        if (block.token != T_WAGON && block.token != T_ENGINE) {
            read_field(&r, block.token, &d); /* A surplus bracket closed its block too soon. */
            continue;
        }
        vehicle->powered |= block.token == T_ENGINE;
        read_field = block.token == T_ENGINE ? read_engine_field : read_wagon_field;
        MSTS_EACH(&r, field) {
            read_field(&r, field.token, &d);
        }
    }
    if (vehicle->length_m < 0.01 || vehicle->length_m > 1000) {
        msts_fail(&r, "it is damaged, or is no vehicle: it has no Size of 0.01 to 1000 m");
    } else if (add_shape(&r, vehicle, d.body, (msts_vehicle_shape){0})) {
        const msts_vehicle_shape body = vehicle->shapes[vehicle->shape_count - 1];
        vehicle->shapes[vehicle->shape_count - 1] = vehicle->shapes[0];
        vehicle->shapes[0] = body;
        vehicle->has_body = true;
    }
    add_shape(&r, vehicle, d.freight, (msts_vehicle_shape){0});
    msts_strings_free(&strings);
    return msts_close(&r, error);
}

/* Reads the values of EngineData or WagonData. Returns the vehicle's index, or UINT32_MAX. */
static uint32_t find_vehicle(msts_reader *r, const char *extension, const msts_file *trainset,
                             msts_consist *consist) {
    const char *stem = msts_name(r), *folder_name = msts_name(r);
    const msts_file *folder = msts_find(trainset, "%s", folder_name);
    const msts_file *file = msts_find(folder, "OpenRails/%s%s", stem, extension);
    file = file != NULL ? file : msts_find(folder, "%s%s", stem, extension);
    if (file == NULL) {
        msts_warn(r->file->warnings, MSTS_MISSING_FILE, stem,
                  "%s: TRAINS/TRAINSET/%s/%s%s is missing, and is left out of the train",
                  r->file->label, folder_name, stem, extension);
        return UINT32_MAX;
    }
    for (uint32_t i = 0; i < consist->vehicle_count; i++) {
        if (consist->vehicles[i].file == file) {
            return i;
        }
    }
    msts_vehicle vehicle;
    sim_error error;
    if (!msts_read_vehicle(file, folder, &vehicle, &error)) {
        msts_warn_damaged(file, &error);
        free(vehicle.shapes);
        return UINT32_MAX;
    }
    SIM_APPEND(consist->vehicles, consist->vehicle_count, vehicle);
    return (uint32_t)consist->vehicle_count - 1;
}

static void read_car(msts_reader *r, const msts_file *trainset, msts_consist *consist) {
    msts_car car = {.vehicle = UINT32_MAX};
    bool named = false;
    MSTS_EACH(r, field) {
        if (field.token == T_FLIP) {
            car.flipped = read_flip(r);
        } else if (!named && (field.token == T_ENGINEDATA || field.token == T_WAGONDATA)) {
            named = true;
            car.vehicle =
                find_vehicle(r, field.token == T_ENGINEDATA ? ".eng" : ".wag", trainset, consist);
        }
    }
    if (car.vehicle != UINT32_MAX) {
        SIM_APPEND(consist->cars, consist->car_count, car);
    }
}

bool msts_read_consist(const msts_file *file, const msts_file *trainset, msts_consist *consist,
                       sim_error *error) {
    *consist = (msts_consist){.name = ""};
    msts_reader r;
    msts_open(&r, file, &consist->strings);
    if (msts_enter_main(&r, T_TRAIN, "consist") && msts_enter_main(&r, T_TRAINCFG, "consist")) {
        size_t listed = 0;
        MSTS_EACH(&r, field) {
            if (field.token == T_NAME) {
                consist->name = msts_text(&r);
            } else if ((field.token == T_ENGINE || field.token == T_WAGON) &&
                       msts_has_room(&r, listed++, MSTS_MAX_VEHICLES, "vehicles")) {
                read_car(&r, trainset, consist);
            }
        }
    }
    return msts_close(&r, error);
}

void msts_consist_free(msts_consist *consist) {
    for (size_t i = 0; i < consist->vehicle_count; i++) {
        free(consist->vehicles[i].shapes);
    }
    free(consist->vehicles);
    free(consist->cars);
    msts_strings_free(&consist->strings);
    *consist = (msts_consist){0};
}
