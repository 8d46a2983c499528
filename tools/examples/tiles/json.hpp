/* Reading JSON with Jansson. What is wrong throws a std::runtime_error that names it. */
#pragma once

#include <jansson.h>

#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

/** A value within a Document. One that is absent is false, and has no members or elements. */
struct Json {
    const json_t *value = nullptr;

    explicit operator bool() const {
        return value != nullptr;
    }
    Json operator[](const char *name) const {
        return {json_object_get(value, name)};
    }
    Json at(size_t index) const {
        return {json_array_get(value, index)};
    }
    Json at(Json index) const {
        const bool within =
            index.is_number() && index.number() >= 0 && index.number() < double(size());
        return within ? at(size_t(index.number())) : Json();
    }
    size_t size() const {
        return json_array_size(value);
    }
    double number() const {
        return json_number_value(value);
    }
    bool is_number() const {
        return json_is_number(value);
    }
    std::string text() const {
        return json_is_string(value) ? json_string_value(value) : "";
    }

    /** Reads a member that is an array of numbers. False, leaving `numbers` alone, without it. */
    template <size_t COUNT> bool read(const char *name, double (&numbers)[COUNT]) const {
        const Json array = (*this)[name];
        for (size_t i = 0; array && i < COUNT; i++) {
            if (array.size() != COUNT || !array.at(i).is_number()) {
                throw std::runtime_error(name + (" is not " + std::to_string(COUNT)) + " numbers");
            }
            numbers[i] = array.at(i).number();
        }
        return bool(array);
    }

    /** For the top of a tileset or a glTF file. */
    void refuse_extensions_but(std::initializer_list<std::string_view> known) const {
        const Json required = (*this)["extensionsRequired"];
        for (size_t i = 0; i < required.size(); i++) {
            const std::string name = required.at(i).text();
            bool is_known = false;
            for (const std::string_view candidate : known) {
                is_known |= candidate == name;
            }
            if (!is_known) {
                throw std::runtime_error("it requires " + name + ", which is not supported");
            }
        }
    }
};

class Document {
  public:
    /** Ignores what follows the value, such as the padding in a binary file. */
    explicit Document(std::string_view text) {
        json_error_t error;
        top.reset(json_loadb(text.data(), text.size(),
                             JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, &error));
        if (!top) {
            throw std::runtime_error("bad JSON in line " + std::to_string(error.line) + ": " +
                                     error.text);
        }
    }

    Json json() const {
        return {top.get()};
    }

  private:
    struct Release {
        void operator()(json_t *value) const {
            json_decref(value);
        }
    };
    std::unique_ptr<json_t, Release> top;
};
