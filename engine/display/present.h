/* The render thread's work on the GPU: drawing, uploading and presenting, and the figures of each.
 */
#pragma once

#include "engine/engine.h"

static inline bool hw__is_hosted(const hw_engine *engine) {
    return engine->desc.backend == HW_BACKEND_HOSTED;
}

/** Carries out a new front frame's commands, draws it, and presents it at its moment.
 *  With `may_upload`, uploads use the time that it leaves. `before_waiting`, unless it is NULL, is
 *  called once only the present is left to do. */
void hw__present_frame(hw_engine *engine, hw__packet *packet, bool may_upload,
                       void (*before_waiting)(hw_engine *engine));

/** Shows the front frame once more, if the window has lost it or is the host's. */
void hw__present_again(hw_engine *engine);

/** Uploads and deletes until `deadline_ns`, if there is anything to do. */
void hw__present_uploads(hw_engine *engine, hw_ns deadline_ns);

/** The same from `before_waiting`, where the context is already entered. */
void hw__present_uploads_in_frame(hw_engine *engine, hw_ns deadline_ns);

/** Waits for every read-back that the GPU is working on. */
void hw__present_finish_reads(hw_engine *engine);

/** Waits on the engine's clock, and counts it as idle time. An exact wait may end in a spin. */
void hw__present_wait_until(hw_engine *engine, hw_ns deadline_ns, bool exact);

/** Gives the pacer the pacing that the window's state allows. */
void hw__present_configure_pacer(hw_engine *engine);
