#include "library.hpp"

namespace {

/* What `load` makes with new, and `unload` deletes. */
struct Owned {
    std::shared_ptr<Read> read;
    Asset asset;
};

/* The `data` of both types. */
struct Data {
    hw_texture texture; /* first, so that a model can take an image's `data` as one */
    Owned *owned;
};

using Stage = void(hw_load *load, const hw_load_request &request, Data &data, Library &library);

/* No exception may reach the engine. */
template <Stage STAGE>
hw_result guarded(hw_load *load, const hw_load_request *request, void *user) noexcept {
    try {
        STAGE(load, *request, *static_cast<Data *>(request->data), *static_cast<Library *>(user));
        return HW_OK;
    } catch (const std::exception &error) {
        return hw_load_fail(load, "%s", error.what());
    }
}

std::string params_of(const hw_load_request &request) {
    return {static_cast<const char *>(request.params.data), request.params.size};
}

void begin_read(hw_load *load, std::string address, hw_load_stage *then, Data &data,
                Storage &storage) {
    auto owned = std::make_unique<Owned>();
    owned->read = std::make_shared<Read>(Read{std::move(address), hw_load_suspend(load, then)});
    storage.start(owned->read);
    data.owned = owned.release();
}

std::shared_ptr<const Read> end_read(Data &data) {
    std::shared_ptr<const Read> read = std::move(data.owned->read);
    if (!read->error.empty()) {
        throw std::runtime_error(read->error);
    }
    return read;
}

/* If the load was cancelled while it was suspended, this cancels its read. */
void unload(void *data, void *) noexcept {
    delete static_cast<Data *>(data)->owned;
}

/* ---- Images ---- */

void decode_image(hw_load *load, const hw_load_request &request, Data &data, Library &) {
    data.texture = read_image(load, end_read(data)->bytes, hw_wrap(params_of(request)[0] - '0'));
}

void load_image(hw_load *load, const hw_load_request &request, Data &data, Library &library) {
    begin_read(load, params_of(request).substr(1), guarded<decode_image>, data, library.storage);
}

/* ---- Assets, which are known by their first bytes, not by their names ---- */

void decode_asset(hw_load *load, const hw_load_request &, Data &data, Library &library) {
    const std::shared_ptr<const Read> read = end_read(data);
    const ModelSource source = {load, read->address, library.builtins, library.images};
    Asset &asset = data.owned->asset;
    std::string_view file = read->bytes;
    file.remove_prefix(file.starts_with("\xef\xbb\xbf") ? 3 : 0);
    const size_t first = file.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos || file[first] != '{') {
        asset.model = read_binary_model(source, file);
    } else if (const Document document(file); document.json()["root"]) {
        asset.tileset = read_tileset(document.json(), read->address);
    } else {
        asset.model = read_gltf(source, file, document.json());
    }
    hw_load_add_bytes(load, (asset.tileset ? asset.tileset->bytes : 0) + sizeof(Owned) +
                                asset.model.parts.size() * sizeof(Part) +
                                asset.model.surfaces.size() * sizeof(Surface));
}

void load_asset(hw_load *load, const hw_load_request &request, Data &data, Library &library) {
    begin_read(load, params_of(request), guarded<decode_asset>, data, library.storage);
}

void finish_asset(hw_load *load, const hw_load_request &request, Data &data, Library &) {
    finish_model(load, data.owned->asset.model, request.needs);
}

} // namespace

Library::Library(hw_engine *engine) : builtins(*hw_engine_builtins(engine)) {
    hw_content_type_desc desc = {.name = "image",
                                 .data_size = sizeof(Data),
                                 .load = guarded<load_image>,
                                 .unload = unload,
                                 .user = this};
    images = hw_content_type_add(engine, &desc);
    desc.name = "tile";
    desc.load = guarded<load_asset>;
    desc.finish = guarded<finish_asset>;
    assets = hw_content_type_add(engine, &desc);
}

Library::Answer Library::want(hw_frame *frame, const Link &link, float priority) const {
    const hw_want_desc desc = {.key = link.key,
                               .priority = priority,
                               .params = {link.address.data(), link.address.size()},
                               .label = label_of(link.address)};
    const hw_content content = hw_want_with(frame, assets, &desc);
    const Data *data = static_cast<const Data *>(content.data);
    return {content.state, content.state == HW_CONTENT_READY ? &data->owned->asset : nullptr};
}

void Library::reload(hw_engine *engine) const {
    hw_content_invalidate_all(engine, images);
    hw_content_invalidate_all(engine, assets);
}
