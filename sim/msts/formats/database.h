/* The track database (.tdb): runs of plain track between nodes, and what stands beside them.
 * Everything refers to everything else by an index into these arrays, not by the file's ids. */
#pragma once

#include "sim/msts/formats/sections.h"

#define MSTS_NO_RUN UINT32_MAX

/** How far the top of the rails is above the database's line, the underside of the track. */
#define MSTS_RAIL_TOP_M 0.3

typedef struct msts_section {
    msts_transform start;
    msts_arc arc;
    double distance_m; /* from the start of its run */
    float gauge_m;     /* 0 if unknown */
    bool tunnel;
    msts_tile tile; /* with `uid`, the object that shows it */
    uint32_t uid;
} msts_section;

typedef struct msts_run {
    uint32_t first_section, section_count; /* at least one */
    uint32_t nodes[2];                     /* at its start and its end */
    uint8_t pins[2];                       /* which of that node's it is; 0 is a switch's trunk */
    double length_m;
} msts_run;

/** A switch, or the end of a line. */
typedef struct msts_track_node {
    sim_vec3 position;
    uint32_t runs[3]; /* the trunk and the two branches, or MSTS_NO_RUN */
    uint8_t ends[3];  /* 0 where that run starts here, and 1 where it ends here */
    uint8_t main_pin; /* the branch for which the switch is usually set */
    bool junction;
} msts_track_node;

typedef struct msts_spot {
    uint32_t run;
    double distance_m;
} msts_spot;

/** One end of a platform. */
typedef struct msts_platform_end {
    msts_spot spot;
    uint32_t item, other_item; /* the file's ids of the two ends */
    const char *station, *name;
} msts_platform_end;

typedef struct msts_speed_post {
    msts_spot spot;
    double limit_mps;
    bool forward; /* it is for trains that go towards the run's end */
} msts_speed_post;

typedef struct msts_database {
    msts_section *sections;
    msts_run *runs; /* at least one */
    msts_track_node *nodes;
    msts_platform_end *platform_ends; /* both of these by run, and then by distance */
    msts_speed_post *speed_posts;
    size_t section_count, run_count, node_count, platform_end_count, speed_post_count;
    msts_strings strings;
} msts_database;

/** A section that the catalogue lacks costs a warning, and runs straight to the next one. If the
 *  shared catalogue is absent as a whole, pass `infer_curves`, and it curves there in silence.
 *  Free the database in any case. */
bool msts_read_database(const msts_file *file, const msts_catalogue *catalogue, bool infer_curves,
                        msts_database *database, sim_error *error);
void msts_database_free(msts_database *database);

const msts_section *msts_section_at(const msts_database *database, msts_spot spot);

/** The track's frame, with -z towards the run's end. */
msts_transform msts_frame_at(const msts_database *database, msts_spot spot);

/** How far along a section it comes nearest to a point. */
double msts_nearest_on_section(const msts_section *section, sim_vec3 point);

static inline msts_transform msts_section_frame(const msts_section *section, double distance_m) {
    const msts_transform along = msts_arc_frame(section->arc, distance_m);
    return msts_compose(&section->start, &along);
}
