/* How a long job says how far it has come. */
#pragma once

typedef struct sim_progress {
    /* Optional. `fraction` rises from 0, and is 1 once, when the job has ended in any way. */
    void (*show)(void *user, const char *job, double fraction);
    void *user;
} sim_progress;
