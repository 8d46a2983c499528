/* The render thread's work on the GPU: drawing, uploading and presenting. */
#pragma once

#include "engine/display/renderer.h"

/* ---- A new front frame goes through these in order. The context is entered between them. ---- */

/** Carries out its commands, and draws it. */
void hw__present_draw(hw__renderer *renderer);

/** Uploads in the time that the draw has left. */
void hw__present_upload_in_spare_time(hw__renderer *renderer);

/** Uploads and deletes until `deadline_ns`. */
void hw__present_uploads_in_frame(hw__renderer *renderer, hw_ns deadline_ns);

/** Presents it at its moment, and records its figures, unless it is discarded. */
void hw__present_show(hw__renderer *renderer);

/* ---- Between frames ---- */

/** Shows the front frame once more, if the window has lost it or is the host's. */
void hw__present_again(hw__renderer *renderer);

/** Uploads and deletes until `deadline_ns`, if there is anything to do. */
void hw__present_uploads(hw__renderer *renderer, hw_ns deadline_ns);

/** Waits for every read-back that the GPU is working on. */
void hw__present_finish_reads(hw__renderer *renderer);

/* ---- At any time ---- */

/** Waits on the engine's clock, and counts it as idle time. An exact wait may end in a spin. */
void hw__present_wait_until(hw__renderer *renderer, hw_ns deadline_ns, bool exact);

/** Gives the pacer the pacing that the window's state allows. */
void hw__present_configure_pacer(hw__renderer *renderer);
