#include "sim/geo/formats.h"

#include "sim/geo/files.h"
#include "sim/geo/osm.h"

#include <cpl_string.h>
#include <string.h>

#define OVERPASS_CURE                                                                              \
    "run the query again with [out:xml] and the ending (._;>;);out body; and save it as .osm, or " \
    "export GeoJSON from Overpass turbo"
#define GPSBABEL(format) "convert it with gpsbabel -i " format " -f FILE -o gpx -F ride.gpx"

enum { HEAD_BYTES = 4096, ANYWHERE = -1 };

static const struct {
    int offset;
    const char *mark, *what, *cure;
} FORMATS[] = {
    {0, "BZh", "compressed with bzip2", "unpack it with bunzip2"},
    {1, "7zXZ", "compressed with xz", "unpack it with unxz"},
    {0, "\x28\xb5\x2f\xfd", "compressed with Zstandard", "unpack it with unzstd"},
    {0, "7z\xbc\xaf", "a 7-Zip archive", "unpack it with 7z x"},
    {0, "Rar!", "a RAR archive", "unpack it with unrar x"},
    {257, "ustar", "a tar archive", "unpack it with tar xf"},
    {0, "\xff\xe0\x04o5", "OpenStreetMap's o5m format",
     "convert it with osmium cat FILE -o map.osm.pbf"},
    {8, ".FIT", "a Garmin FIT log", GPSBABEL("garmin_fit")},
    {ANYWHERE, "<TrainingCenterDatabase", "a TCX log", GPSBABEL("gtrnctr")},
    {ANYWHERE, "$GPRMC,", "an NMEA log", GPSBABEL("nmea")},
    {ANYWHERE, "$GNRMC,", "an NMEA log", GPSBABEL("nmea")},
    {ANYWHERE, "$GPGGA,", "an NMEA log", GPSBABEL("nmea")},
    {ANYWHERE, "\"elements\"", "Overpass JSON, which is not GeoJSON", OVERPASS_CURE},
    {ANYWHERE, "<osmChange", "a list of changes to OpenStreetMap", "download the map itself"},
    {ANYWHERE, "<railml", "railML", "export the line from its program as GeoJSON or KML"},
    {ANYWHERE, "<railML", "railML", "export the line from its program as GeoJSON or KML"},
    {ANYWHERE, "<html", "a web page", "download the file itself, by its raw or download link"},
    {0, "<!DOCTYPE html", "a web page", "download the file itself, by its raw or download link"},
    {0, "version https://git-lfs", "a Git LFS pointer", "fetch the file with git lfs pull"},
    {0, "%PDF", "a PDF document", "trace the line in a GIS, or download it from OpenStreetMap"},
    {0, "\xff\xfe", "text in UTF-16", "save it as UTF-8"},
    {0, "\xfe\xff", "text in UTF-16", "save it as UTF-8"},
};

static void read_head(const char *path, char head[HEAD_BYTES + 1]) {
    VSILFILE *file = geo_open_bytes(path);
    if (file != NULL) {
        head[VSIFReadL(head, 1, HEAD_BYTES, file)] = '\0';
        VSIFCloseL(file);
    }
}

bool geo_refuse_unreadable(const char *path, sim_error *error) {
    sim_error cause;
    sim_error_set(&cause, "%s", geo_last_message());
    const bool recognised = geo_failed();
    char head[HEAD_BYTES + 1] = "";
    read_head(path, head);
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        const char *mark = FORMATS[i].mark;
        if (FORMATS[i].offset == ANYWHERE ? strstr(head, mark) != NULL
                                          : EQUALN(head + FORMATS[i].offset, mark, strlen(mark))) {
            return SIM_FAIL(error, "%s: it is %s, and cannot be read as a track; %s", path,
                            FORMATS[i].what, FORMATS[i].cure);
        }
    }
    GDALDatasetH raster = geo_open(path, GDAL_OF_RASTER);
    if (raster != NULL) {
        GDALClose(raster);
        return SIM_FAIL(error, "%s: it is a raster, and not a line; give it to --terrain", path);
    }
    char *folder = geo_zip_folder(path);
    VSIStatBufL status;
    char **members = VSIReadDir(folder != NULL ? folder : path);
    const bool has_members =
        members != NULL || (VSIStatL(path, &status) == 0 && VSI_ISDIR(status.st_mode));
    CSLDestroy(members);
    free(folder);
    if (has_members && !recognised) {
        return SIM_FAIL(
            error,
            "%s: it holds neither a Shapefile nor a GTFS feed; unpack it if need be, and "
            "give each of its track files with a --track of its own",
            path);
    }
    return SIM_FAIL(error,
                    "%s: cannot be read as a track (%s); if it is cut off or damaged, download it "
                    "again, and use GeoJSON, GPX, KML, Shapefile, GeoPackage, OSM or GTFS",
                    path, cause.message);
}

bool geo_refuse_empty_map(const char *path, sim_error *error) {
    if (geo_osm_mentions(path, (const char *[]){"v=\"rail\"", "v='rail'", "v=\"narrow_gauge\"",
                                                "v='narrow_gauge'", "v=\"light_rail\"",
                                                "v=\"subway\"", "v=\"tram\"", "<member ", NULL}) &&
        geo_osm_mentions(path, (const char *[]){"Overpass", NULL})) {
        return SIM_FAIL(error,
                        "%s: it is an Overpass result whose ways do not follow their nodes, as "
                        "\"out geom\" and \"out skel\" write it; " OVERPASS_CURE,
                        path);
    }
    return SIM_FAIL(error,
                    "%s: there is no railway line in it; it needs ways tagged railway=rail, after "
                    "their nodes (osmium sort orders them), or --line with a disused line's name",
                    path);
}
