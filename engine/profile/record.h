/* One frame's figures, in a form that can wait in a ring. */
#pragma once

#include <headway/stats.h>

typedef struct hw__frame_record {
    hw_frame_stats stats;           /* without `drawers`, which do not outlive the frame */
    hw_drawer_stats slowest_drawer; /* all zero if none ran */
    hw_ns recorded_ns;              /* on the system's clock, as spans are; only for a trace */
} hw__frame_record;
