#include "tools/viewer/draw/labels.h"

#include "sim/common/memory.h"
#include "sim/common/unicode.h"

#include <errno.h>
#include <headway/headway.h>
#include <string.h>

enum { MAX_FONT_MB = 128 };

bool labels_add_font(hw_engine *engine, const char *path, sim_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return SIM_FAIL(error, "%s: %s; check the path", path, strerror(errno));
    }
    const size_t room = (size_t)MAX_FONT_MB << 20;
    char *bytes = SIM_NEW(char, room); /* only the pages that are filled take memory */
    const hw_font_desc font = {{bytes, fread(bytes, 1, room, file)}, .fallback = true};
    fclose(file);
    const bool added = font.file.size < room && hw_font_add(engine, &font).id;
    free(bytes);
    return added || SIM_FAIL(error, "%s: --font needs a whole .ttf, .otf or .ttc file under %d MB",
                             path, MAX_FONT_MB);
}

static bool can_draw(hw_frame *frame, const char *text) {
    return !sim_name_needs_shaping(text) &&
           hw_measure_text(frame, &(hw_text_desc){.text = text, .size_px = 4}).missing == 0;
}

/* Keeps the first name that is romanised in `*romanised`. */
static void choose(vw_labels *self, hw_frame *frame, const char *name, const char *name_en,
                   const char **romanised) {
    if (!can_draw(frame, name)) {
        const bool english = name_en && can_draw(frame, name_en);
        const vw_label label = {name, english ? sim_copy_text(name_en) : sim_name_romanised(name)};
        SIM_APPEND(self->stand_ins, self->count, label);
        *romanised = *romanised || english ? *romanised : name;
    }
}

void labels_choose(vw_labels *self, hw_frame *frame, const vw_world *world) {
    if (self->chosen) {
        return;
    }
    self->chosen = true;
    const char *romanised = NULL;
    size_t count = 0;
    const sim_station *stations = world->track ? sim_track_stations(world->track, &count) : NULL;
    choose(self, frame, world->info->name, world->info->name_en, &romanised);
    for (size_t i = 0; i < count; i++) {
        choose(self, frame, stations[i].name, stations[i].name_en, &romanised);
    }
    if (romanised) {
        fprintf(stderr,
                "headway-viewer: names such as \"%s\" are shown romanised, as \"%s\"; give them "
                "a name:en%s\n",
                romanised, labels_shown(self, romanised),
                sim_name_needs_shaping(romanised) ? ", since their script needs shaping"
                                                  : ", or add --font FILE with their script");
    }
}

const char *labels_shown(const vw_labels *self, const char *name) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->stand_ins[i].name == name) {
            return self->stand_ins[i].shown;
        }
    }
    return name;
}

void labels_free(vw_labels *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->stand_ins[i].shown);
    }
    free(self->stand_ins);
}
