#include "model.hpp"

#include "storage.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/GltfMaterial.h>
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stb_image.h>

#include <algorithm>
#include <cstring>

hw_texture read_image(hw_load *load, std::string_view file, hw_wrap wrap) {
    hw_texture_desc desc = {.mipmaps = true, .wrap = wrap, .anisotropy = 8};
    stbi_uc *pixels =
        stbi_load_from_memory(reinterpret_cast<const stbi_uc *>(file.data()), int(file.size()),
                              &desc.width, &desc.height, nullptr, 4);
    if (!pixels) {
        throw std::runtime_error("an image is not a whole PNG or JPEG");
    }
    desc.pixels = {pixels, 4 * size_t(desc.width) * size_t(desc.height)};
    const hw_texture texture = hw_load_texture(load, &desc);
    stbi_image_free(pixels);
    return texture;
}

/* ---- glTF ---- */

namespace {

/* Finds a .gltf's buffers beside it. */
class FilesBeside : public Assimp::DefaultIOSystem {
  public:
    explicit FilesBeside(const std::string &address) : base(address) {
    }
    Assimp::IOStream *Open(const char *uri, const char *mode) override {
        return DefaultIOSystem::Open(resolve(uri, base).c_str(), mode);
    }

  private:
    const std::string &base;
};

/* glTF's colours are linear, while its images, like the window, are not. */
float for_display(float linear) {
    return std::pow(std::max(linear, 0.0f), 1 / 2.2f);
}

/* KHR_texture_transform, which Assimp's own step applies wrongly. */
Transform read_uv_transform(Json json) {
    double offset[2] = {}, scale[2] = {1, 1};
    json.read("offset", offset);
    json.read("scale", scale);
    const double cos = std::cos(json["rotation"].number()),
                 sin = std::sin(json["rotation"].number());
    return {{scale[0] * Vector{cos, -sin}, scale[1] * Vector{sin, cos}}, {offset[0], offset[1]}};
}

hw_vertex read_vertex(const aiMesh &mesh, unsigned index, const Transform &to_image) {
    const aiVector3D at = mesh.mVertices[index];
    const aiVector3D normal = mesh.mNormals ? mesh.mNormals[index] : aiVector3D();
    const aiVector3D given = mesh.mTextureCoords[0] ? mesh.mTextureCoords[0][index] : aiVector3D();
    const Vector uv = to_image.origin + to_image.turn({given.x, given.y});
    hw_vertex vertex = {{at.x, at.y, at.z},
                        {normal.x, normal.y, normal.z},
                        {float(uv.x), float(uv.y)},
                        {255, 255, 255, 255}};
    for (unsigned i = 0; mesh.mColors[0] && i < 3; i++) {
        vertex.color[i] = uint8_t(255 * std::fmin(for_display(mesh.mColors[0][index][i]), 1.0f));
    }
    return vertex;
}

Transform read_node_transform(Json node) {
    if (double matrix[16] = {}; node.read("matrix", matrix)) {
        return Transform::from_columns(matrix);
    }
    double at[3] = {}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    node.read("translation", at);
    node.read("rotation", turn);
    node.read("scale", scale);
    Transform transform = {.origin = {at[0], at[1], at[2]}};
    const Vector about = {turn[0], turn[1], turn[2]};
    for (int i = 0; i < 3; i++) {
        const Vector axis = transform.axes[i];
        transform.axes[i] =
            scale[i] * (axis + 2 * cross(about, cross(about, axis) + turn[3] * axis));
    }
    return transform;
}

struct GltfReader {
    const ModelSource &source;
    const aiScene &scene;
    Json gltf;
    Model model = {};
    std::map<std::pair<unsigned, bool>, hw_mesh> meshes = {};
    std::map<std::pair<unsigned, unsigned>, size_t> surfaces = {};
    std::map<const aiTexture *, hw_texture> embedded = {};

    void read_texture(const aiMaterial &material, Surface &surface) {
        aiString uri;
        int mode = aiTextureMapMode_Wrap;
        if (material.Get(AI_MATKEY_TEXTURE_DIFFUSE(0), uri) != AI_SUCCESS) {
            return;
        }
        material.Get(AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0), mode);
        const hw_wrap wrap = mode == aiTextureMapMode_Clamp    ? HW_WRAP_CLAMP
                             : mode == aiTextureMapMode_Mirror ? HW_WRAP_MIRROR
                                                               : HW_WRAP_REPEAT;
        if (const aiTexture *image =
                uri.data[0] == '*' ? scene.GetEmbeddedTexture(uri.data) : nullptr) {
            if (!embedded.contains(image)) {
                const auto *file = reinterpret_cast<const char *>(image->pcData);
                embedded[image] = read_image(source.load, {file, image->mWidth}, wrap);
            }
            surface.desc.textures[0] = embedded[image];
            return;
        }
        const std::string address = resolve(uri.data, source.address);
        const std::string params = char('0' + wrap) + address;
        const hw_need_desc need = {.type = source.images,
                                   .key = hw_key_from_text(params.c_str()),
                                   .params = {params.data(), params.size()},
                                   .label = label_of(address),
                                   .optional = true};
        surface.need = hw_load_need(source.load, &need);
    }

    Surface read_surface(const aiMaterial &material, unsigned corners) {
        aiColor4D color(1, 1, 1, 1);
        aiString alpha("OPAQUE");
        int two_sided = 0, shading = 0;
        material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
        material.Get(AI_MATKEY_GLTF_ALPHAMODE, alpha);
        material.Get(AI_MATKEY_TWOSIDED, two_sided);
        material.Get(AI_MATKEY_SHADING_MODEL, shading);
        const bool lit = corners == 3 && shading != aiShadingMode_Unlit;
        Surface surface = {
            .desc = {.shader = lit ? source.builtins.lit_shader : source.builtins.unlit_shader,
                     .blend = alpha == aiString("OPAQUE") ? HW_BLEND_NONE : HW_BLEND_ALPHA,
                     .depth = alpha == aiString("MASK") ? HW_DEPTH_TEST_AND_WRITE : HW_DEPTH_AUTO,
                     .cull = two_sided ? HW_CULL_NONE : HW_CULL_BACK,
                     .topology = corners == 3   ? HW_TRIANGLES
                                 : corners == 2 ? HW_LINES
                                                : HW_POINTS},
            .color = {for_display(color.r), for_display(color.g), for_display(color.b), color.a}};
        read_texture(material, surface);
        return surface;
    }

    size_t surface_of(const aiMesh &mesh) {
        const unsigned corners = mesh.mFaces[0].mNumIndices; /* the same throughout a primitive */
        const auto [entry, is_new] =
            surfaces.try_emplace({mesh.mMaterialIndex, corners}, model.surfaces.size());
        if (is_new) {
            model.surfaces.push_back(read_surface(*scene.mMaterials[mesh.mMaterialIndex], corners));
        }
        return entry->second;
    }

    /* A node that mirrors its mesh would turn it inside out, unless it winds the other way. */
    hw_mesh mesh_of(unsigned index, Json primitive, bool mirrored) {
        const auto [entry, is_new] = meshes.try_emplace({index, mirrored});
        if (is_new) {
            const aiMesh &mesh = *scene.mMeshes[index];
            const Json material = gltf["materials"].at(primitive["material"]);
            const Transform to_image =
                read_uv_transform(material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]
                                          ["KHR_texture_transform"]);
            std::vector<hw_vertex> vertices(mesh.mNumVertices);
            std::vector<uint32_t> indices;
            for (unsigned i = 0; i < mesh.mNumVertices; i++) {
                vertices[i] = read_vertex(mesh, i, to_image);
            }
            for (const aiFace *face = mesh.mFaces; face < mesh.mFaces + mesh.mNumFaces; face++) {
                indices.insert(indices.end(), face->mIndices, face->mIndices + face->mNumIndices);
            }
            if (mirrored) {
                std::reverse(indices.begin(), indices.end());
            }
            const hw_mesh_desc desc = {vertices.data(), mesh.mNumVertices, indices.data(),
                                       uint32_t(indices.size())};
            entry->second = hw_load_mesh(source.load, &desc);
        }
        return entry->second;
    }

    /* Assimp keeps a node's place in floats, and it may be a place on the Earth. So the JSON's
     * nodes are walked beside Assimp's, for their doubles. */
    void read_nodes(const aiNode *const *siblings, size_t count, Json indices,
                    const Transform &parent) {
        for (size_t i = 0; i < count; i++) {
            const aiNode &node = *siblings[i];
            const Json json = gltf["nodes"].at(indices.at(i));
            const Transform transform = parent * read_node_transform(json);
            const Json primitives = gltf["meshes"].at(json["mesh"])["primitives"];
            for (size_t part = 0; part < node.mNumMeshes; part++) {
                const unsigned mesh = node.mMeshes[part];
                model.parts.push_back({mesh_of(mesh, primitives.at(part), transform.mirrors()),
                                       surface_of(*scene.mMeshes[mesh]), transform});
            }
            read_nodes(node.mChildren, node.mNumChildren, json["children"], transform);
        }
    }
};

} // namespace

Model read_gltf(const ModelSource &source, std::string_view file, Json json) {
    if (!json["asset"]["version"].text().starts_with("2.")) {
        throw std::runtime_error("it is neither a tileset nor glTF 2");
    }
    json.refuse_extensions_but({"CESIUM_RTC", "KHR_draco_mesh_compression", "KHR_materials_unlit",
                                "KHR_materials_pbrSpecularGlossiness", "KHR_texture_transform"});
    if (json["meshes"].size() == 0) {
        return {};
    }
    Assimp::Importer importer;
    importer.SetIOHandler(new FilesBeside(source.address));
    const aiScene *scene = importer.ReadFileFromMemory(file.data(), file.size(),
                                                       aiProcess_ValidateDataStructure |
                                                           aiProcess_GenNormals | aiProcess_FlipUVs,
                                                       file.starts_with("glTF") ? "glb" : "gltf");
    if (!scene) {
        throw std::runtime_error(std::string("Assimp: ") + importer.GetErrorString());
    }
    GltfReader reader = {source, *scene, json};
    const Json roots =
        (json["scene"] ? json["scenes"].at(json["scene"]) : json["scenes"].at(0))["nodes"];
    if (roots.size() == 1) {
        reader.read_nodes(&scene->mRootNode, 1, roots, {});
    } else { /* Assimp has put a node of its own above them */
        reader.read_nodes(scene->mRootNode->mChildren, scene->mRootNode->mNumChildren, roots, {});
    }
    if (double at[3] = {}; json["extensions"]["CESIUM_RTC"].read("center", at)) {
        reader.model.centre = {at[0], at[1], at[2]};
    }
    return std::move(reader.model);
}

void finish_model(hw_load *load, Model &model, const hw_content *needs) {
    for (Surface &surface : model.surfaces) {
        if (surface.need && needs[*surface.need].state == HW_CONTENT_READY) {
            surface.desc.textures[0] = *static_cast<const hw_texture *>(needs[*surface.need].data);
        }
        surface.material = hw_load_material(load, &surface.desc);
    }
}

/* ---- Binary files, which are little-endian like every machine that the engine runs on ---- */

static std::string_view slice(std::string_view file, size_t offset, size_t size) {
    if (offset > file.size() || size > file.size() - offset) {
        throw std::runtime_error("it is cut short, or its header is damaged");
    }
    return file.substr(offset, size);
}

template <class Number = uint32_t> static Number number_at(std::string_view file, size_t offset) {
    Number number;
    std::memcpy(&number, slice(file, offset, sizeof number).data(), sizeof number);
    return number;
}

/* The header: "glTF", the version, the length; then the length and the type of the JSON. */
static Model read_glb(const ModelSource &source, std::string_view file) {
    if (!file.starts_with("glTF") || number_at(file, 4) != 2) {
        throw std::runtime_error("its model is not binary glTF 2");
    }
    file = slice(file, 0, number_at(file, 8));
    return read_gltf(source, file, Document(slice(file, 20, number_at(file, 12))).json());
}

static Vector read_rtc_center(Json table, std::string_view binary) {
    if (const Json offset = table["RTC_CENTER"]["byteOffset"]) {
        const size_t at = size_t(std::clamp(offset.number(), 0.0, 1e9));
        return {number_at<float>(binary, at), number_at<float>(binary, at + 4),
                number_at<float>(binary, at + 8)};
    }
    double at[3] = {};
    table.read("RTC_CENTER", at);
    return {at[0], at[1], at[2]};
}

/* The header: "b3dm", the version, the length; then the lengths of the four parts before the glTF,
 * which are the feature table's JSON and binary, and the batch table's. */
static Model read_b3dm(const ModelSource &source, std::string_view file) {
    std::string_view parts[4];
    size_t offset = 28;
    for (size_t i = 0; i < 4; i++) {
        parts[i] = slice(file, offset, number_at(file, 12 + 4 * i));
        offset += parts[i].size();
    }
    Model model = read_glb(source, file.substr(offset));
    if (!parts[0].empty()) {
        model.centre = model.centre + read_rtc_center(Document(parts[0]).json(), parts[1]);
    }
    return model;
}

Model read_binary_model(const ModelSource &source, std::string_view file) {
    if (file.starts_with("b3dm")) {
        return read_b3dm(source, file);
    }
    if (file.starts_with("glTF")) {
        return read_glb(source, file);
    }
    for (const std::string other : {"i3dm", "pnts", "cmpt"}) {
        if (file.starts_with(other)) {
            throw std::runtime_error(other + " tiles are not supported; convert them to glTF");
        }
    }
    throw std::runtime_error("it is not a tileset, glTF or b3dm");
}
