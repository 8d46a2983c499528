#include "sim/geo/attributes.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

static const struct {
    const char *name;
    sim_mode mode;
} MODES[] = {
    {"rail", SIM_MODE_RAIL},
    {"narrow_gauge", SIM_MODE_RAIL},
    {"preserved", SIM_MODE_RAIL},
    {"rack", SIM_MODE_RAIL},
    {"train", SIM_MODE_RAIL},
    {"railway", SIM_MODE_RAIL},
    {"light_rail", SIM_MODE_LIGHT_RAIL},
    {"subway", SIM_MODE_SUBWAY},
    {"tram", SIM_MODE_TRAM},
    {"monorail", SIM_MODE_MONORAIL},
    {"funicular", SIM_MODE_FUNICULAR},
    {"miniature", SIM_MODE_MINIATURE},
    {"miniature_railway", SIM_MODE_MINIATURE},
};

static bool among(const char *text, const char *const *list) {
    return CSLFindString((CSLConstList)list, text) >= 0;
}

bool geo_denies(const char *text) {
    return among(text, GEO_LIST("no", "false", "f", "n", "0", "0.0", "none", "nan", "null"));
}

static const char *field(OGRFeatureH feature, const char *name) {
    const int index = OGR_F_GetFieldIndex(feature, name);
    return index >= 0 ? OGR_F_GetFieldAsString(feature, index) : "";
}

/* GDAL gives the pairs as "key"=>"value" from OpenStreetMap, and as "key": "value" from JSON. */
static const char *find_pair(const char *pairs, const char *key) {
    const size_t length = strlen(key);
    for (const char *at = strstr(pairs, key); at != NULL; at = strstr(at + 1, key)) {
        if (at > pairs && at[-1] == '"' && at[length] == '"') {
            const char *sign = at + length + 1 + strspn(at + length + 1, " ");
            if (*sign == ':' || *sign == '=') {
                return sign + strspn(sign, ":=> ");
            }
        }
    }
    return NULL;
}

static void copy_paired_value(const char *text, geo_value *value) {
    const bool quoted = *text == '"';
    size_t length = 0;
    for (text += quoted;
         *text != '\0' && !strchr(quoted ? "\"" : ", }", *text) && length + 1 < sizeof value->text;
         text++) {
        text += text[0] == '\\' && text[1] != '\0';
        value->text[length++] = *text;
    }
    value->text[length] = '\0';
}

static void trim(geo_value *value, bool was_cut) {
    size_t length = strlen(value->text);
    while (was_cut && length > 0 && (value->text[--length] & 0xc0) == 0x80) {
    }
    while (length > 0 && value->text[length - 1] == ' ') {
        length--;
    }
    value->text[length] = '\0';
}

geo_value geo_attribute(OGRFeatureH feature, const char *key) {
    static const char *const BAGS[] = {"other_tags", "tags", "all_tags"};
    geo_value value;
    const char *own = field(feature, key);
    CPLStrlcpy(value.text, own + strspn(own, " "), sizeof value.text);
    for (size_t i = 0; value.text[0] == '\0' && i < sizeof BAGS / sizeof *BAGS; i++) {
        const char *text = find_pair(field(feature, BAGS[i]), key);
        if (text != NULL) {
            copy_paired_value(text, &value);
        }
    }
    trim(&value, strlen(value.text) + 1 == sizeof value.text);
    return value;
}

geo_value geo_first_attribute(OGRFeatureH feature, const char *const *keys) {
    geo_value value = {""};
    for (; *keys != NULL && value.text[0] == '\0'; keys++) {
        value = geo_attribute(feature, *keys);
    }
    return value;
}

geo_value geo_name_of(OGRFeatureH feature) {
    return geo_first_attribute(feature, GEO_LIST("name", "stop_name", "station_name", "title",
                                                 "label", "name:en", "name_en"));
}

geo_value geo_english_name_of(OGRFeatureH feature) {
    return geo_first_attribute(feature, GEO_LIST("name:en", "name_en", "int_name"));
}

/* Returns what follows the number, or NULL if there is none. */
static const char *read_number(const char *text, double *number) {
    char *end = NULL;
    *number = CPLStrtodDelim(text, &end, text[strcspn(text, ".,")] == ',' ? ',' : '.');
    return end != text && isfinite(*number) ? end + strspn(end, " ") : NULL;
}

bool geo_parse_number(const char *text, double *number) {
    const char *rest = read_number(text, number);
    return rest != NULL && *rest == '\0';
}

static sim_mode mode_named(const char *name) {
    for (size_t i = 0; i < sizeof MODES / sizeof *MODES; i++) {
        if (EQUAL(name, MODES[i].name)) {
            return MODES[i].mode;
        }
    }
    return SIM_MODE_UNKNOWN;
}

/* From station=subway, or subway=yes. */
static sim_mode mode_served(OGRFeatureH feature) {
    if (EQUAL(geo_attribute(feature, "train").text, "yes")) {
        return SIM_MODE_RAIL;
    }
    sim_mode mode = mode_named(geo_attribute(feature, "station").text);
    for (size_t i = 0; mode == SIM_MODE_UNKNOWN && i < sizeof MODES / sizeof *MODES; i++) {
        const bool named = MODES[i].mode != SIM_MODE_RAIL &&
                           EQUAL(geo_attribute(feature, MODES[i].name).text, "yes");
        mode = named ? MODES[i].mode : mode;
    }
    return mode;
}

geo_role geo_role_of(OGRFeatureH feature, sim_mode *mode) {
    const geo_value railway = geo_first_attribute(feature, GEO_LIST("railway", "fclass"));
    *mode = mode_named(railway.text);
    if (*mode != SIM_MODE_UNKNOWN) {
        return GEO_TRACK;
    }
    *mode = mode_named(geo_attribute(feature, "route").text);
    if (*mode != SIM_MODE_UNKNOWN) {
        return GEO_ROUTE;
    }
    if (EQUAL(railway.text, "tram_stop")) {
        *mode = SIM_MODE_TRAM;
        return GEO_STOP;
    }
    const geo_value transport = geo_attribute(feature, "public_transport");
    const bool is_station =
        among(railway.text, GEO_LIST("station", "halt", "railway_station", "railway_halt"));
    const bool is_stop = EQUAL(railway.text, "stop") ||
                         EQUAL(geo_attribute(feature, "building").text, "train_station");
    if (is_station || is_stop || among(transport.text, GEO_LIST("station", "stop_position"))) {
        *mode = mode_served(feature);
        if (is_station || is_stop || *mode != SIM_MODE_UNKNOWN) {
            return is_station ? GEO_STATION : GEO_STOP;
        }
    }
    if (among(railway.text, GEO_LIST("disused", "abandoned", "razed", "dismantled", "construction",
                                     "proposed"))) {
        return GEO_DISUSED;
    }
    const bool tagged =
        geo_first_attribute(feature, GEO_LIST("railway", "highway", "waterway")).text[0];
    return tagged ? GEO_OTHER : GEO_UNTAGGED;
}

typedef struct unit {
    const char *name;
    double factor;
} unit;

/* An attribute that holds an amount. */
typedef struct measure {
    const char *const *keys; /* the first that has a value counts */
    double low, high;
    const char *const *silent_words; /* which say no amount, and are no mistake */
    unit units[6];
} measure;

/* Of several values, such as "80;120", the first counts. NAN if there is none. */
static double read_measure(OGRFeatureH feature, const measure *m, geo_misreads *misreads) {
    geo_value value = geo_first_attribute(feature, m->keys);
    value.text[strcspn(value.text, ";")] = '\0';
    if (value.text[0] == '\0' || geo_denies(value.text) || among(value.text, m->silent_words)) {
        return NAN;
    }
    double number = 0;
    const char *rest = read_number(value.text, &number);
    /* "2,253" may be two thousand, or two. */
    const char *comma = strchr(value.text, ',');
    const bool ambiguous = comma != NULL && strspn(comma + 1, "0123456789") == 3;
    for (const unit *u = m->units; rest != NULL && !ambiguous && u->name != NULL; u++) {
        if (EQUAL(rest, u->name) && number * u->factor >= m->low && number * u->factor <= m->high) {
            return number * u->factor;
        }
    }
    if (misreads->count++ == 0) {
        snprintf(misreads->first, sizeof misreads->first, "%s=%.40s", m->keys[0], value.text);
    }
    return NAN;
}

static uint16_t whole(double amount) {
    return isnan(amount) ? 0 : (uint16_t)lround(fabs(amount));
}

static uint16_t flag(OGRFeatureH feature, const char *key, sim_tag if_yes, sim_tag if_no) {
    const geo_value value = geo_attribute(feature, key);
    return value.text[0] == '\0' ? 0 : (uint16_t)(geo_denies(value.text) ? if_no : if_yes);
}

static uint16_t flags_of(OGRFeatureH feature, sim_mode mode) {
    const geo_value power = geo_attribute(feature, "electrified");
    const bool no_wires =
        geo_denies(power.text) ||
        among(power.text, GEO_LIST("rail", "4th_rail", "ground-level_power_supply"));
    const bool rack = mode == SIM_MODE_FUNICULAR || EQUAL(field(feature, "fclass"), "rack");
    const bool siding = among(geo_attribute(feature, "service").text,
                              GEO_LIST("siding", "yard", "spur", "crossover"));
    return flag(feature, "tunnel", SIM_TAG_TUNNEL, SIM_TAG_NO_TUNNEL) |
           flag(feature, "bridge", SIM_TAG_BRIDGE, SIM_TAG_NO_BRIDGE) |
           flag(feature, "rack", SIM_TAG_RACK, 0) | (rack ? SIM_TAG_RACK : 0) |
           (no_wires ? SIM_TAG_NO_WIRES : 0) | (siding ? SIM_TAG_SIDING : 0);
}

sim_tags geo_tags_of(OGRFeatureH feature, sim_mode mode, geo_misreads *misreads) {
    const measure speed = {GEO_LIST("maxspeed", "maxspeed:forward", "maxspeed:backward"),
                           1,
                           1000,
                           GEO_LIST("signals", "variable", "unknown"),
                           {{"", 1}, {"km/h", 1}, {"kmh", 1}, {"kph", 1}, {"mph", 1.609344}}};
    const measure gauge = {GEO_LIST("gauge"),
                           100,
                           3500,
                           GEO_LIST("standard", "unknown"),
                           {{"", 1}, {"mm", 1}, {"", 1000}, {"m", 1000}}};
    const measure incline = {GEO_LIST("incline"),
                             -1200,
                             1200,
                             GEO_LIST("up", "down", "yes"),
                             {{"", 10}, {"%", 10}, {"‰", 1}, {"°", 17.8}}};
    sim_tags tags = {.flags = flags_of(feature, mode), .mode = (uint16_t)mode};
    tags.maxspeed_kmh = whole(read_measure(feature, &speed, misreads));
    /* Mixed gauge takes whichever train comes. */
    const bool mixed = strchr(geo_attribute(feature, "gauge").text, ';') != NULL;
    tags.gauge_mm = mixed ? 0 : whole(read_measure(feature, &gauge, misreads));
    tags.incline_permille = whole(read_measure(feature, &incline, misreads));
    return tags;
}

double geo_length_of(OGRFeatureH feature, const char *const *keys, double most_m,
                     geo_misreads *misreads) {
    const measure length = {keys,
                            0,
                            most_m,
                            GEO_LIST("unknown"),
                            {{"", 1}, {"m", 1}, {"ft", 0.3048}, {"feet", 0.3048}, {"'", 0.3048}}};
    return read_measure(feature, &length, misreads);
}

/* Programs write 0 where they know no height. */
double geo_height_of(OGRFeatureH feature, geo_misreads *misreads) {
    const measure height = {GEO_LIST("ele"),
                            -500,
                            9000,
                            GEO_LIST("unknown"),
                            {{"", 1}, {"m", 1}, {"ft", 0.3048}, {"feet", 0.3048}, {"'", 0.3048}}};
    return read_measure(feature, &height, misreads);
}
