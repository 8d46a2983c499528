#include "sim/geo/reading.h"

#include "sim/geo/names.h"

#include <cpl_string.h>
#include <string.h>

static void remember_line(geo_reading *reading, const char *name) {
    char quoted[sizeof(geo_value) + 8];
    snprintf(quoted, sizeof quoted, ", \"%s\"", name);
    const size_t used = strlen(reading->line_names);
    if (name[0] != '\0' && strstr(reading->line_names, quoted + 2) == NULL &&
        used + strlen(quoted) < sizeof reading->line_names) {
        CPLStrlcat(reading->line_names, quoted + (used > 0 ? 0 : 2), sizeof reading->line_names);
    }
}

bool geo_wants_line(geo_reading *reading, const char *name, const char *name_en, const char *ref) {
    const char *shown = name[0] != '\0' ? name : ref;
    remember_line(reading, shown);
    if (reading->line == NULL) {
        return true;
    }
    const bool wanted = sim_name_matches(reading->line, name) ||
                        sim_name_matches(reading->line, name_en) ||
                        sim_name_matches(reading->line, ref);
    if (wanted && reading->linework->name == NULL) {
        reading->linework->name = geo_printable_name(shown);
        reading->linework->name_en = geo_printable_name(name_en);
    }
    return wanted;
}

bool geo_check_room(const geo_reading *reading, size_t count) {
    return reading->linework->point_count + count <= GEO_MAX_POINTS ||
           SIM_FAIL(reading->error,
                    "%s: its lines have more than the limit of %d points; clip or simplify it with "
                    "ogr2ogr",
                    reading->path, GEO_MAX_POINTS);
}

bool geo_add_site(geo_reading *reading, const char *name, const char *name_en, sim_site site) {
    site.name = geo_printable_name(name);
    if (site.name != NULL) {
        site.name_en = geo_printable_name(name_en);
        SIM_APPEND(reading->linework->sites, reading->linework->site_count, site);
    }
    return site.name != NULL;
}
