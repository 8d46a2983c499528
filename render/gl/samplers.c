#include "render/gl/samplers.h"

#include "render/gl/bindings.h"
#include "render/gl/textures.h"

typedef enum mistake { WRONG_TYPE, READS_TARGET, MISTAKES } mistake;

/* What reads each kind of texture, without `compare` and with it. */
static const struct {
    GLenum type;
    const char *name;
} SAMPLERS[HW__TEXTURE_KINDS][2] = {
    [HW__TEXTURE_PLAIN] = {{GL_SAMPLER_2D, "sampler2D"}, {GL_SAMPLER_2D_SHADOW, "sampler2DShadow"}},
    [HW__TEXTURE_ARRAY] = {{GL_SAMPLER_2D_ARRAY, "sampler2DArray"},
                           {GL_SAMPLER_2D_ARRAY_SHADOW, "sampler2DArrayShadow"}},
    [HW__TEXTURE_CUBE] = {{GL_SAMPLER_CUBE, "samplerCube"},
                          {GL_SAMPLER_CUBE_SHADOW, "samplerCubeShadow"}},
};

static bool is_news(hw__gl_program *program, uint32_t unit, mistake which) {
    const uint32_t bit = 1u << (unit * MISTAKES + which);
    const bool logged = program->logged_mistakes & bit;
    program->logged_mistakes |= bit;
    return !logged;
}

static void check_type(hw__reporter *reporter, hw__gl_program *program, uint32_t unit,
                       const hw__texture_spec *spec) {
    const GLenum type = program->samplers[unit];
    if (type == SAMPLERS[spec->kind][spec->compare].type || !is_news(program, unit, WRONG_TYPE)) {
        return;
    }
    if (type == SAMPLERS[spec->kind][true].type) {
        hw__fail(reporter, HW_ERROR_ARGUMENT,
                 "shader \"%s\": hw_texture%u is a shadow sampler, so it needs a depth texture "
                 "with `compare`",
                 program->label, unit);
    } else {
        hw__fail(
            reporter, HW_ERROR_ARGUMENT,
            "shader \"%s\": hw_texture%u is the wrong kind of sampler; the `layers`, `cube` and "
            "`compare` of its texture call for a %s",
            program->label, unit, SAMPLERS[spec->kind][spec->compare].name);
    }
}

bool hw__gl_bind_samplers(hw__gl_device *device, hw__gl_program *program, const hw__pass *pass,
                          const uint32_t slots[HW_MAX_TEXTURES]) {
    for (uint32_t unit = 0; unit < HW_MAX_TEXTURES; unit++) {
        if (!program->samplers[unit]) {
            continue;
        }
        const hw__gl_texture *texture = hw__gl_find_texture(device, slots[unit]);
        if (!texture) {
            return false;
        }
        if (slots[unit] != 0) {
            check_type(device->reporter, program, unit, &texture->spec);
        }
        if (hw__pass_draws_to(pass, slots[unit]) && is_news(program, unit, READS_TARGET)) {
            hw__fail(
                device->reporter, HW_ERROR_ARGUMENT,
                "shader \"%s\": hw_texture%u reads a target of its own pass, which gives undefined "
                "pixels; draw to another texture",
                program->label, unit);
        }
        hw__gl_bind_texture(device, unit, texture, false);
    }
    return true;
}
