#include "storage.hpp"

#include <zlib.h>

#include <cstring>
#include <filesystem>

static constexpr size_t MOST_BYTES = size_t(1) << 30;

/* ---- Addresses ---- */

static bool has_scheme(const std::string &uri) {
    const size_t end = uri.find_first_of(":/\\?#");
    return end != std::string::npos && uri[end] == ':' && end > 1; /* "C:" is a drive */
}

static std::string percent_decoded(const std::string &text) {
    std::string decoded;
    for (size_t i = 0; i < text.size(); i++) {
        if (text[i] == '%' && std::strspn(&text[i + 1], "0123456789abcdefABCDEF") >= 2) {
            decoded += char(std::stoi(text.substr(i + 1, 2), nullptr, 16));
            i += 2;
        } else {
            decoded += text[i];
        }
    }
    return decoded;
}

static std::string base64_decoded(std::string_view text) {
    constexpr std::string_view DIGITS =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string decoded;
    size_t bits = 0, bit_count = 0;
    for (const char digit : text.substr(0, text.find('='))) {
        const size_t value = DIGITS.find(digit);
        if (value == std::string_view::npos) {
            throw std::runtime_error("its base64 is damaged");
        }
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            decoded += char(bits >> bit_count & 0xff);
        }
    }
    return decoded;
}

std::string address_of_path(const char *path) {
    const std::filesystem::path whole = std::filesystem::absolute(path);
    std::error_code unreadable; /* the read says why */
    const bool is_folder = std::filesystem::is_directory(whole, unreadable);
    return (is_folder ? whole / "tileset.json" : whole).lexically_normal().string();
}

std::string resolve(const std::string &uri, const std::string &base) {
    if (has_scheme(uri)) {
        return uri;
    }
    if (has_scheme(base)) {
        throw std::runtime_error("it is in no folder, so it cannot name " + uri);
    }
    const std::string path = percent_decoded(uri.substr(0, uri.find_first_of("?#")));
    return (std::filesystem::path(base).parent_path() / path).lexically_normal().string();
}

const char *label_of(const std::string &address) {
    return address.starts_with("data:") ? "a data URI" : address.c_str();
}

/* ---- Reading ---- */

/* Tiles that were made for a web server are often gzipped, under their usual names. */
static std::string read_file(const std::string &path) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file) {
        throw std::runtime_error(std::generic_category().message(errno));
    }
    std::string bytes;
    char block[65536];
    for (int count = 0; (count = gzread(file.get(), block, sizeof block)) > 0;) {
        if (bytes.append(block, size_t(count)).size() > MOST_BYTES) {
            throw std::runtime_error("it holds more than 1 GiB");
        }
    }
    int status = Z_OK;
    const char *reason = gzerror(file.get(), &status);
    if (status != Z_OK) {
        throw std::runtime_error(reason);
    }
    return bytes;
}

static std::string read_address(const std::string &address) {
    if (!has_scheme(address)) {
        return read_file(address);
    }
    const size_t comma = address.find(',');
    if (!address.starts_with("data:") || comma == std::string::npos) {
        throw std::runtime_error("only files on disk are read; download it, and name it by a "
                                 "relative URI");
    }
    const std::string data = percent_decoded(address.substr(comma + 1));
    return address.substr(0, comma).ends_with(";base64") ? base64_decoded(data) : data;
}

void Storage::start(const std::shared_ptr<Read> &read) {
    const std::lock_guard lock(mutex);
    due.emplace(Clock::now() + std::chrono::milliseconds(delay_ms), read);
    changed.notify_one();
}

void Storage::stop() {
    thread.request_stop();
    thread.join();
}

void Storage::serve(const std::stop_token &stopping) {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, stopping, [&] { return !due.empty(); }) &&
           !stopping.stop_requested()) {
        if (const Clock::time_point first = due.begin()->first; Clock::now() < first) {
            changed.wait_until(lock, stopping, first, [&] { return due.begin()->first < first; });
        } else if (const std::shared_ptr<Read> read = due.extract(due.begin()).mapped().lock()) {
            lock.unlock();
            try {
                read->bytes = read_address(read->address);
            } catch (const std::exception &error) {
                read->error = error.what();
            }
            hw_load_resume(read->suspension);
            lock.lock();
        }
    }
}
