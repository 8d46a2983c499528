/* A program written against 0.1.0, which calls every public function. Frozen. */
#pragma once

#include <headway/headway.h>

#include <math.h>
#include <string.h>

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_OK(...) EXPECT((__VA_ARGS__) == HW_OK)
#define EXPECT_NEAR(value, expected) EXPECT(fabs((double)(value) - (expected)) < 1e-3)

/** Ends the program unless `holds`. */
void expect(bool holds, const char *what, const char *file, int line);

/** Creates a deterministic engine, or ends the program. */
hw_engine *create(hw_engine_desc desc);

void check_fields(void);
void check_cameras(void);
void check_drawing(void);
void check_content(void);
void check_tasks(void);
void check_events(void);
