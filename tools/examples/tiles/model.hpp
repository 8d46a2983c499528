/* A tile's glTF, read by Assimp on a loader. What is wrong throws. */
#pragma once

#include "geometry.hpp"
#include "json.hpp"

#include <headway/content.h>

#include <optional>
#include <vector>

struct Surface {
    hw_material_desc desc = {};
    std::optional<uint32_t> need; /* of its texture, if that is a file of its own */
    float color[4] = {1, 1, 1, 1};
    hw_material material = {}; /* made by finish_model */
};

struct Part {
    hw_mesh mesh;
    size_t surface;
    Transform node;
};

struct Model {
    Vector centre; /* added once the model is upright */
    std::vector<Surface> surfaces;
    std::vector<Part> parts;
};

struct ModelSource {
    hw_load *load;
    const std::string &address;
    const hw_builtins &builtins;
    hw_content_type images; /* whose params are an hw_wrap in one byte, and then an address */
};

/** `file` is a .gltf or a .glb, and `json` its JSON. */
Model read_gltf(const ModelSource &source, std::string_view file, Json json);

/** `file` is a .glb, or a .b3dm with one inside. */
Model read_binary_model(const ModelSource &source, std::string_view file);

/** Makes the materials, once the shared textures have settled. */
void finish_model(hw_load *load, Model &model, const hw_content *needs);

/** `file` is a PNG or a JPEG. */
hw_texture read_image(hw_load *load, std::string_view file, hw_wrap wrap);
