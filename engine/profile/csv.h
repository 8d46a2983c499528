/* The CSV file: a row a frame. */
#pragma once

#include "engine/profile/output.h"
#include "engine/profile/record.h"

void hw__csv_header(hw__output *output);

/** Moments are written as the time since `origin_ns`, which is on the engine's clock. */
void hw__csv_row(hw__output *output, const hw__frame_record *record, hw_ns origin_ns);
