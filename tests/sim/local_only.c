/* No file can make the simulation fetch a URL. The URLs name a mock server on loopback. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#include <arpa/inet.h>
#include <cpl_http.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define VRT                                                                                        \
    "<VRTDataset rasterXSize='9' rasterYSize='9'><SRS>EPSG:4326</SRS>"                             \
    "<GeoTransform>9, 0.1, 0, 47, 0, -0.1</GeoTransform><VRTRasterBand dataType='Float32' "        \
    "band='1'>"                                                                                    \
    "<SimpleSource><SourceFilename>%s</SourceFilename></SimpleSource></VRTRasterBand></"           \
    "VRTDataset>"

/* Hangs up on every caller, and counts them. */
typedef struct mock {
    int listener;
    int calls;
    char url[64];
    pthread_t thread;
} mock;

static void *serve(void *argument) {
    mock *m = argument;
    for (int caller; (caller = accept(m->listener, NULL, NULL)) >= 0; m->calls++) {
        close(caller);
    }
    return NULL;
}

static void start_mock(mock *m) {
    setenv("no_proxy", "127.0.0.1", 1);
    *m = (mock){.listener = socket(AF_INET, SOCK_STREAM, 0)};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    ck_assert_int_eq(bind(m->listener, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(listen(m->listener, 8), 0);
    ck_assert_int_eq(getsockname(m->listener, (struct sockaddr *)&address, &size), 0);
    snprintf(m->url, sizeof m->url, "http://127.0.0.1:%d", ntohs(address.sin_port));
    ck_assert_int_eq(pthread_create(&m->thread, NULL, serve, m), 0);
}

static int stop_mock(mock *m) {
    shutdown(m->listener, SHUT_RDWR);
    pthread_join(m->thread, NULL);
    close(m->listener);
    return m->calls;
}

START_TEST(the_mock_sees_an_unguarded_fetch) {
    mock m;
    start_mock(&m);
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLHTTPDestroyResult(CPLHTTPFetch(m.url, NULL));
    CPLPopErrorHandler();
    ck_assert_int_gt(stop_mock(&m), 0);
}
END_TEST

START_TEST(a_vrt_fetches_nothing_even_through_another) {
    static const char *const SOURCES[][2] = {
        {"", "/a.tif"},
        {"/vsicurl/", "/a.tif"},
        {"/vsicurl/", "/a.none"},
        {"/vsicurl_streaming/", "/a.tif"},
        {"/vsizip//vsicurl/", "/a.zip/a.tif"},
        {"WMS:", "/map"},
        {"NETCDF:\"", "/a.nc\":z"},
    };
    mock m;
    start_mock(&m);
    write_text("outer.vrt", VRT, "inner.vrt");
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) {
        write_text("inner.vrt", VRT, CPLSPrintf("%s%s%s", SOURCES[i][0], m.url, SOURCES[i][1]));
        assert_refused((sim_world_desc){TERRAIN("inner.vrt")}, "only local files");
        assert_refused((sim_world_desc){TERRAIN("outer.vrt")}, "only local files");
    }
    ck_assert_int_eq(stop_mock(&m), 0);
}
END_TEST

/* Opens it and reads from it, for whatever that may fetch. */
static void try_world(sim_world_desc desc) {
    sim_error error;
    sim_world_close(sim_world_open(&desc, &error));
}

static double slope(double east_m, double north_m) {
    return 900 + 0.1 * east_m + 0.01 * north_m;
}

START_TEST(no_other_way_of_naming_a_source_fetches_it) {
    static const char *const SOURCES[][2] = {
        {"NETCDF:\"", "/a.nc\":z"}, {"FITS:\"", "/a.fits\":1"},
        {"HDF5:\"", "/a.h5\"://z"}, {"ZARR:\"/vsicurl/", "/a.zarr\""},
        {"/vsiwebhdfs/", "/a.tif"}, {"vrt:///vsicurl/", "/a.tif"}};
    mock m;
    start_mock(&m);
    write_raster("hill.tif", (raster_desc){.height = slope, .pixel_m = 20});
    char source[128];
    snprintf(source, sizeof source, "%s%s%s", SOURCES[_i][0], m.url, SOURCES[_i][1]);
    write_text("warped.vrt",
               "<VRTDataset rasterXSize='9' rasterYSize='9' subClass='VRTWarpedDataset'>"
               "<VRTRasterBand dataType='Float32' band='1' subClass='VRTWarpedRasterBand'/>"
               "<GDALWarpOptions><SourceDataset>%s</SourceDataset></GDALWarpOptions></VRTDataset>",
               source);
    assert_refused((sim_world_desc){TERRAIN("warped.vrt")}, "only local files");

    /* These are opened by GDAL itself, out of sight of that check. */
    ck_assert_int_eq(rename("warped.vrt", "hill.tif.ovr"), 0);
    WRITE_GEOJSON("line.geojson", LINE("0 0 20000 0"));
    try_world((sim_world_desc){TERRAIN("hill.tif"), TRACK("line.geojson")});
    write_text("outer.vrt", VRT, "hill.tif.ovr");
    assert_refused((sim_world_desc){TERRAIN("outer.vrt")}, "outer.vrt");
    ck_assert_int_eq(stop_mock(&m), 0);
}
END_TEST

START_TEST(xml_fetches_no_schema_entity_or_link) {
    static const char *const FILES[][3] = {
        {"a.gml", "<?xml version='1.0' encoding='ISO-8859-2'?><!DOCTYPE FeatureCollection SYSTEM '",
         "/a.dtd'><FeatureCollection xmlns:gml='http://www.opengis.net/gml'><gml:featureMember/>"
         "</FeatureCollection>"},
        {"a.kml", "<kml xmlns='http://www.opengis.net/kml/2.2'><Document><NetworkLink><Link><href>",
         "/a.kml</href></Link></NetworkLink></Document></kml>"},
        {"a.xtf", "<?xml version='1.0'?><!DOCTYPE TRANSFER SYSTEM '",
         "/a.dtd'><TRANSFER xmlns='http://www.interlis.ch/INTERLIS2.3'/>"},
        {"a.xml", "<OGRWFSDataSource><URL>", "/wfs</URL></OGRWFSDataSource>"},
    };
    mock m;
    start_mock(&m);
    write_text(FILES[_i][0], "%s%s%s", FILES[_i][1], m.url, FILES[_i][2]);
    assert_refused((sim_world_desc){TRACK(FILES[_i][0])}, FILES[_i][0]);
    assert_refused((sim_world_desc){TERRAIN(FILES[_i][0])}, FILES[_i][0]);
    ck_assert_int_eq(stop_mock(&m), 0);
}
END_TEST

START_TEST(neither_a_path_nor_a_track_file_fetches_anything) {
    mock m;
    start_mock(&m);
    assert_refused((sim_world_desc){TRACK(m.url)}, "only local files");
    assert_refused((sim_world_desc){TERRAIN(m.url)}, "only local files");
    write_text("line.geojson",
               "{\"type\": \"LineString\", \"coordinates\": [[9, 46], [9.1, 46]], \"crs\": "
               "{\"type\": \"link\", \"properties\": {\"href\": \"%s/crs\"}}}",
               m.url);
    ck_assert_ptr_nonnull(open_track((sim_world_desc){TRACK("line.geojson")}));
    write_text("line.vrt",
               "<OGRVRTDataSource><OGRVRTLayer name='line'><SrcDataSource>"
               "/vsicurl_streaming/%s/a.geojson</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>",
               m.url);
    assert_refused((sim_world_desc){TRACK("line.vrt")}, "line.vrt");
    ck_assert_int_eq(stop_mock(&m), 0);
}
END_TEST

SUITE(TEST(the_mock_sees_an_unguarded_fetch), TEST(a_vrt_fetches_nothing_even_through_another),
      TEST_EACH(no_other_way_of_naming_a_source_fetches_it, 6),
      TEST_EACH(xml_fetches_no_schema_entity_or_link, 4),
      TEST(neither_a_path_nor_a_track_file_fetches_anything))
