#include "tileset.hpp"

#include "storage.hpp"

#include <strings.h>

static Volume read_volume(Json json) {
    if (double box[12] = {}; json.read("box", box)) {
        const auto at = [&](int i) { return Vector{box[i], box[i + 1], box[i + 2]}; };
        return {.box = {{at(3), at(6), at(9)}, at(0)}};
    }
    if (double region[6] = {}; json.read("region", region)) {
        if (std::abs(region[1]) > 1.571 || std::abs(region[3]) > 1.571) {
            throw std::runtime_error("a region's latitude is beyond the pole; it is in radians");
        }
        return Volume::around_region(region);
    }
    if (double sphere[4] = {}; json.read("sphere", sphere)) {
        return {.box = {{{}, {}, {}}, {sphere[0], sphere[1], sphere[2]}}, .radius_m = sphere[3]};
    }
    throw std::runtime_error("a tile has no box, region or sphere as its bounding volume");
}

static Refine read_refine(Json json) {
    if (!json) {
        return Refine::AS_PARENT;
    }
    const bool adds = strcasecmp(json.text().c_str(), "ADD") == 0;
    if (!adds && strcasecmp(json.text().c_str(), "REPLACE") != 0) {
        throw std::runtime_error("a tile's refine is neither ADD nor REPLACE");
    }
    return adds ? Refine::ADD : Refine::REPLACE;
}

static Link read_link(Json content, const std::string &address) {
    const std::string uri = content[content["uri"] ? "uri" : "url"].text(); /* "url" before 1.0 */
    if (uri.empty()) {
        throw std::runtime_error("a tile's content has no uri");
    }
    return Link(resolve(uri, address));
}

static Tile read_tile(Json json, const std::string &address, size_t &bytes) {
    if (json["implicitTiling"]) {
        throw std::runtime_error("it uses implicit tiling, and only explicit tiles are supported");
    }
    Tile tile = {.bounds = read_volume(json["boundingVolume"]),
                 .error_m = json["geometricError"].number(),
                 .refine = read_refine(json["refine"])};
    if (!json["geometricError"].is_number() && json["children"].size() > 0) {
        throw std::runtime_error("a tile has children but no geometricError");
    }
    if (double matrix[16] = {}; json.read("transform", matrix)) {
        tile.transform = Transform::from_columns(matrix);
    }
    if (const Json volume = json["viewerRequestVolume"]) {
        tile.viewer_bounds = read_volume(volume);
    }
    if (const Json content = json["content"]) {
        tile.contents.push_back(read_link(content, address));
    }
    for (size_t i = 0; i < json["contents"].size(); i++) {
        tile.contents.push_back(read_link(json["contents"].at(i), address));
    }
    for (size_t i = 0; i < json["children"].size(); i++) {
        tile.children.push_back(read_tile(json["children"].at(i), address, bytes));
    }
    bytes += sizeof tile;
    for (const Link &link : tile.contents) {
        bytes += sizeof link + link.address.size();
    }
    return tile;
}

/* glTF has y up. Tilesets from before 1.0 may say otherwise. */
static Transform read_upright(Json axis) {
    if (axis.text() == "Z") {
        return {};
    }
    return axis.text() == "X" ? Transform{{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}}
                              : Transform{{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}};
}

Tileset read_tileset(Json json, const std::string &address) {
    json.refuse_extensions_but({"3DTILES_content_gltf"});
    Tileset tileset = {.upright = read_upright(json["asset"]["gltfUpAxis"])};
    tileset.root = read_tile(json["root"], address, tileset.bytes);
    return tileset;
}
