#include "sim/geo/map_tags.h"

#include "sim/map/storeys.h"

#include <cpl_conv.h>
#include <string.h>

#define TALLEST_M 1000.0
#define MOST_STOREYS 200.0
#define WIDEST_ROAD_M 60.0
#define WIDEST_RIVER_M 2000.0

/* A kind, and the values of a key that mean it, with a space on both sides of each. */
typedef struct meaning {
    map_kind kind;
    const char *values;
} meaning;

#define MEANINGS(...) ((const meaning[]){__VA_ARGS__, {MAP_NOTHING, NULL}})

/* The first key that means something decides. */
static const struct {
    const char *key;
    const meaning *meanings;
} KEYS[] = {
    {"railway",
     MEANINGS({MAP_RAILWAY, " rail narrow_gauge preserved light_rail subway funicular disused "},
              {MAP_TRAMWAY, " tram "}, {MAP_PLATFORM, " platform "})},
    {"highway",
     MEANINGS({MAP_MOTORWAY, " motorway trunk "}, {MAP_MAIN_ROAD, " primary secondary tertiary "},
              {MAP_STREET, " residential unclassified living_street road busway raceway "
                           "motorway_link trunk_link primary_link secondary_link tertiary_link "},
              {MAP_SERVICE_ROAD, " service pedestrian "}, {MAP_FARM_ROAD, " track "},
              {MAP_FOOTPATH, " footway path cycleway bridleway steps "})},
    {"waterway", MEANINGS({MAP_RIVER, " river canal "}, {MAP_STREAM, " stream ditch drain "},
                          {MAP_RIVER_AREA, " riverbank "}, {MAP_LAKE, " dock "})},
    {"water", MEANINGS({MAP_RIVER_AREA, " river canal stream ditch drain rapids "})},
    {"natural",
     MEANINGS({MAP_LAKE, " water "}, {MAP_COAST, " coastline "}, {MAP_TREE, " tree "},
              {MAP_FOREST, " wood "}, {MAP_SCRUB, " scrub shrubbery "}, {MAP_GRASS, " grassland "},
              {MAP_HEATH, " heath fell tundra moor "}, {MAP_ROCK, " bare_rock "},
              {MAP_GRAVEL, " scree shingle "}, {MAP_SAND, " beach sand dune "},
              {MAP_ICE, " glacier "}, {MAP_MARSH, " wetland mud "})},
    {"leisure", MEANINGS({MAP_PARK, " park garden common "}, {MAP_POOL, " swimming_pool "},
                         {MAP_PITCH, " pitch "}, {MAP_GRASS, " golf_course playground "})},
    {"landuse",
     MEANINGS({MAP_FOREST, " forest "}, {MAP_LAKE, " reservoir basin "},
              {MAP_GRASS, " grass meadow village_green recreation_ground greenfield "},
              {MAP_FIELD, " farmland farm paddy plant_nursery greenhouse_horticulture "},
              {MAP_VINEYARD, " vineyard "}, {MAP_ORCHARD, " orchard "}, {MAP_PARK, " cemetery "},
              {MAP_GARDENS, " residential allotments farmyard "},
              {MAP_PAVING, " industrial commercial retail garages "},
              {MAP_GRAVEL, " railway quarry construction landfill brownfield "})},
    {"amenity", MEANINGS({MAP_PAVING, " parking "})},
    {"aeroway", MEANINGS({MAP_PAVING, " apron "}, {MAP_MOTORWAY, " runway "})},
    {"man_made", MEANINGS({MAP_PIER, " pier breakwater groyne "})},
};

static const meaning *const BUILDINGS = MEANINGS(
    {MAP_HOUSE, " house detached semidetached_house terrace bungalow cabin farm villa chalet "},
    {MAP_BLOCK, " apartments office hotel hospital dormitory university government "},
    {MAP_HALL, " industrial warehouse retail supermarket hangar sports_hall sports_centre stadium "
               "manufacture factory grandstand parking "},
    {MAP_BARN, " barn cowshed stable sty farm_auxiliary greenhouse "},
    {MAP_SHED, " shed garage garages hut kiosk service toilets ruins bunker container "},
    {MAP_CHURCH, " church cathedral chapel "}, {MAP_CANOPY, " roof carport "});

static bool is_among(const char *value, const char *values) {
    const size_t length = strlen(value);
    for (const char *at = values; length > 0 && (at = strchr(at, ' ')) != NULL;) {
        at++;
        if (EQUALN(at, value, length) && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

static map_kind look_up(const meaning *meanings, const char *value) {
    while (meanings->values != NULL && !is_among(value, meanings->values)) {
        meanings++;
    }
    return meanings->kind;
}

static bool affirms(OGRFeatureH feature, const char *key) {
    const geo_value value = geo_attribute(feature, key);
    return value.text[0] != '\0' && !geo_denies(value.text);
}

/* A Shapefile cuts a name at ten letters, and databases have no colon. */
#define STOREY_KEYS GEO_LIST("building:levels", "building_levels", "building:l", "building_l")

map_kind geo_map_kind_of(OGRFeatureH feature, int dimension) {
    if (dimension == 0) {
        return EQUAL(geo_attribute(feature, "natural").text, "tree") ? MAP_TREE : MAP_NOTHING;
    }
    if (affirms(feature, "building")) {
        const map_kind kind = look_up(BUILDINGS, geo_attribute(feature, "building").text);
        return kind != MAP_NOTHING ? kind : MAP_BUILDING;
    }
    for (size_t i = 0; i < sizeof KEYS / sizeof *KEYS; i++) {
        const map_kind kind = look_up(KEYS[i].meanings, geo_attribute(feature, KEYS[i].key).text);
        if (map_is_line(kind) && map_layer_of(kind) == MAP_ROADS && affirms(feature, "area")) {
            return MAP_PAVING;
        }
        if (kind != MAP_NOTHING && kind != MAP_TREE) {
            return kind;
        }
    }
    return MAP_NOTHING;
}

bool geo_is_out_of_sight(OGRFeatureH feature, map_kind kind) {
    const bool below = geo_attribute(feature, "layer").text[0] == '-';
    return (affirms(feature, "tunnel") &&
            !EQUAL(geo_attribute(feature, "tunnel").text, "building_passage")) ||
           EQUAL(geo_attribute(feature, "indoor").text, "yes") ||
           is_among(geo_first_attribute(feature, GEO_LIST("location", "parking")).text,
                    " underground indoor ") ||
           (below && kind >= MAP_BUILDING && !geo_first_attribute(feature, STOREY_KEYS).text[0]);
}

/* Zero for a colour that we do not know. Named ones are toned down to what paint looks like. */
static uint32_t color_of(OGRFeatureH feature, const char *key) {
    static const struct {
        const char *names;
        uint32_t rgb;
    } COLORS[] = {{" white ivory ", 0xe8e6e0},    {" grey gray silver lightgrey ", 0x9a9a98},
                  {" black darkgrey ", 0x404044}, {" red maroon darkred ", 0x9c4a3a},
                  {" brown ", 0x74543c},          {" orange ", 0xd08a50},
                  {" yellow ", 0xe0cc84},         {" beige cream tan ", 0xd8c8a4},
                  {" pink salmon ", 0xdca898},    {" green darkgreen ", 0x5c8064},
                  {" blue lightblue ", 0x7896b4}};
    const geo_value value = geo_attribute(feature, key);
    if (value.text[0] == '#' && strlen(value.text) == 7) {
        return (uint32_t)strtoul(value.text + 1, NULL, 16) | 0x202020;
    }
    for (size_t i = 0; i < sizeof COLORS / sizeof *COLORS; i++) {
        if (is_among(value.text, COLORS[i].names)) {
            return COLORS[i].rgb;
        }
    }
    return 0;
}

static void describe_building(OGRFeatureH feature, map_feature *made, geo_misreads *misreads) {
    const geo_value roof = geo_attribute(feature, "roof:shape");
    if (roof.text[0] != '\0') {
        made->roof = is_among(roof.text, " flat skillion ") ? MAP_ROOF_FLAT
                     : is_among(roof.text, " gabled gambrel saltbox half-hipped round ")
                         ? MAP_ROOF_GABLED
                         : MAP_ROOF_HIPPED;
    }
    const double storeys = geo_length_of(feature, STOREY_KEYS, MOST_STOREYS, misreads);
    const double top_m = geo_length_of(feature, GEO_LIST("height"), TALLEST_M, misreads);
    /* `height` takes in the roof, so that one has to be flat unless it is said not to be. */
    if (top_m >= 1) {
        made->roof = made->roof != MAP_ROOF_UNKNOWN ? made->roof : MAP_ROOF_FLAT;
        made->height_m = (float)(made->roof == MAP_ROOF_FLAT ? top_m : fmax(top_m - 3, top_m / 2));
    } else if (storeys > 0) {
        made->height_m = (float)(storeys * MAP_STOREY_M);
    }
    const double clearance_m = geo_length_of(feature, GEO_LIST("min_height"), TALLEST_M, misreads);
    made->clearance_m = clearance_m < made->height_m ? (float)clearance_m : 0;
    made->wall_rgb = color_of(feature, "building:colour");
    made->roof_rgb = color_of(feature, "roof:colour");
}

static double width_of(OGRFeatureH feature, map_kind kind, geo_misreads *misreads) {
    static const float USUAL_M[MAP_KIND_COUNT] = {
        [MAP_STREAM] = 2,       [MAP_RIVER] = 12,          [MAP_FOOTPATH] = 1.6f,
        [MAP_FARM_ROAD] = 2.8f, [MAP_SERVICE_ROAD] = 3.5f, [MAP_STREET] = 5.2f,
        [MAP_MAIN_ROAD] = 7,    [MAP_MOTORWAY] = 9.5f,     [MAP_PIER] = 3,
        [MAP_PLATFORM] = 3};
    if (kind == MAP_RAILWAY || kind == MAP_TRAMWAY) {
        geo_misreads told_already = {0};
        const uint16_t gauge_mm = geo_tags_of(feature, SIM_MODE_RAIL, &told_already).gauge_mm;
        return (gauge_mm > 0 ? gauge_mm : 1435) / 1000.0;
    }
    const double most_m = kind == MAP_RIVER ? WIDEST_RIVER_M : WIDEST_ROAD_M;
    const double width_m = geo_length_of(feature, GEO_LIST("width"), most_m, misreads);
    if (width_m > 0.3) {
        return width_m;
    }
    const double lanes =
        kind >= MAP_STREET ? geo_length_of(feature, GEO_LIST("lanes"), 16, misreads) : 0;
    return lanes >= 1 ? 1 + 3 * lanes : USUAL_M[kind];
}

map_feature geo_map_feature_of(OGRFeatureH feature, map_kind kind, geo_misreads *misreads) {
    map_feature made = {.kind = kind};
    if (kind >= MAP_BUILDING) {
        describe_building(feature, &made, misreads);
    } else if (map_is_line(kind) || map_is_solid(kind)) {
        made.width_m = (float)width_of(feature, kind, misreads);
        made.is_bridge = kind >= MAP_FOOTPATH && map_is_line(kind) && affirms(feature, "bridge");
    } else if (kind == MAP_FOREST || kind == MAP_TREE) {
        const geo_value leaves = geo_attribute(feature, "leaf_type");
        made.leaves = EQUAL(leaves.text, "needleleaved")  ? MAP_NEEDLES
                      : EQUAL(leaves.text, "broadleaved") ? MAP_BROAD_LEAVES
                                                          : MAP_LEAVES_UNKNOWN;
    }
    return made;
}
