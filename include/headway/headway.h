/* All of Headway. Each header below is the reference for its topic; core.h has the conventions. */
#pragma once

#include <headway/batch.h>
#include <headway/camera.h>
#include <headway/content.h>
#include <headway/core.h>
#include <headway/draw.h>
#include <headway/engine.h>
#include <headway/event.h>
#include <headway/input.h>
#include <headway/parallel.h>
#include <headway/resource.h>
#include <headway/stats.h>
#include <headway/task.h>
#include <headway/time.h>
#include <headway/window.h>
