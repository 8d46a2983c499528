#include "render/gl/programs.h"

#include "base/common.h"
#include "embedded/prelude_glsl.h"
#include "embedded/prelude_vert_glsl.h"
#include "render/gl/bindings.h"
#include "render/gl/shader_text.h"

#include <stdio.h>
#include <string.h>

/* A compiler's message gives a line as "source:line". */
enum { STAGE_SOURCE, COMMON_SOURCE, PRELUDE_SOURCE };

static const char *const BLOCK_NAMES[HW__GL_BLOCKS] = {
    [HW__GL_ENGINE_BLOCK] = "hw_engine_uniforms",
    [HW__GL_PASS_BLOCK] = "hw_pass_uniforms",
    [HW__GL_MATERIAL_BLOCK] = "hw_material_uniforms",
    [HW__GL_DRAW_BLOCK] = "hw_draw_uniforms",
};

typedef struct build {
    hw__gl_device *device;
    const hw_shader_desc *desc;
    const char *name;
    hw__reporter *reporter;
    hw__gl_program program;
} build;

typedef struct line_directive {
    char text[40];
} line_directive;

static line_directive start_line(uint32_t line, int source) {
    line_directive directive;
    snprintf(directive.text, sizeof directive.text, "\n#line %u %d\n", line, source);
    return directive;
}

static void set_source(const build *job, GLuint shader, bool vertex) {
    const hw__shader_text common = hw__shader_text_split(job->desc->common);
    const hw__shader_text stage =
        hw__shader_text_split(vertex ? job->desc->vertex : job->desc->fragment);
    const line_directive prelude_line = start_line(1, PRELUDE_SOURCE);
    const line_directive common_line = start_line(common.body_line, COMMON_SOURCE);
    const line_directive stage_line = start_line(stage.body_line, STAGE_SOURCE);
    const struct {
        const char *text;
        GLint length; /* negative: up to its zero */
    } pieces[] = {
        {"#version 330 core\n", -1},
        {common.extensions.data, (GLint)common.extensions.size},
        {"\n", -1},
        {stage.extensions.data, (GLint)stage.extensions.size},
        {prelude_line.text, -1},
        {prelude_glsl, -1},
        {vertex ? prelude_vert_glsl : "", -1},
        {common_line.text, -1},
        {common.body, -1},
        {stage_line.text, -1},
        {stage.body, -1},
        {"\n", -1},
    };
    const char *texts[HW__COUNT(pieces)];
    GLint lengths[HW__COUNT(pieces)];
    for (size_t i = 0; i < HW__COUNT(pieces); i++) {
        texts[i] = pieces[i].length == 0 ? "" : pieces[i].text;
        lengths[i] = pieces[i].length;
    }
    job->device->gl->ShaderSource(shader, HW__COUNT(pieces), texts, lengths);
}

static hw_result attach_stage(const build *job, bool vertex) {
    const GladGLContext *gl = job->device->gl;
    const GLuint shader = gl->CreateShader(vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    set_source(job, shader, vertex);
    gl->CompileShader(shader);
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        gl->AttachShader(job->program.name, shader);
    } else {
        hw_error log = {0};
        gl->GetShaderInfoLog(shader, sizeof log.message, NULL, log.message);
        hw__fail(job->reporter, HW_ERROR_GPU, "shader \"%s\": `%s`%s does not compile: %s",
                 job->name, vertex ? "vertex" : "fragment",
                 job->desc->common ? " (source 0) with `common` (source 1)" : "", log.message);
    }
    gl->DeleteShader(shader); /* an attached one goes with its program */
    return compiled ? HW_OK : HW_ERROR_GPU;
}

static hw_result link_stages(const build *job) {
    const GladGLContext *gl = job->device->gl;
    GLint linked = GL_FALSE;
    gl->LinkProgram(job->program.name);
    gl->GetProgramiv(job->program.name, GL_LINK_STATUS, &linked);
    if (linked) {
        return HW_OK;
    }
    hw_error log = {0};
    gl->GetProgramInfoLog(job->program.name, sizeof log.message, NULL, log.message);
    return hw__fail(job->reporter, HW_ERROR_GPU, "shader \"%s\": its stages do not link: %s",
                    job->name, log.message);
}

static hw_result connect_block(build *job, GLuint index) {
    hw__gl_device *device = job->device;
    char name[64] = "";
    GLint bytes = 0;
    device->gl->GetActiveUniformBlockName(job->program.name, index, sizeof name, NULL, name);
    device->gl->GetActiveUniformBlockiv(job->program.name, index, GL_UNIFORM_BLOCK_DATA_SIZE,
                                        &bytes);
    GLuint block = 0;
    while (block < HW__GL_BLOCKS && strcmp(name, BLOCK_NAMES[block]) != 0) {
        block++;
    }
    if (block == HW__GL_BLOCKS) {
        return hw__fail(job->reporter, HW_ERROR_GPU,
                        "shader \"%s\": nothing fills the uniform block `%s`; call it "
                        "hw_pass_uniforms, hw_material_uniforms or hw_draw_uniforms",
                        job->name, name);
    }
    if (bytes > HW_MAX_UNIFORM_BYTES) {
        return hw__fail(job->reporter, HW_ERROR_GPU,
                        "shader \"%s\": `%s` has %d bytes, and HW_MAX_UNIFORM_BYTES is %d",
                        job->name, name, bytes, HW_MAX_UNIFORM_BYTES);
    }
    device->gl->UniformBlockBinding(job->program.name, index, block);
    if (block == HW__GL_PASS_BLOCK) {
        device->pass_block_bytes = HW__MAX(device->pass_block_bytes, (size_t)bytes);
    }
    job->program.block_bytes[block] = (uint32_t)bytes;
    return HW_OK;
}

static hw_result connect_blocks(build *job) {
    GLint count = 0;
    job->device->gl->GetProgramiv(job->program.name, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    hw_result result = HW_OK;
    for (GLint i = 0; i < count && result == HW_OK; i++) {
        result = connect_block(job, (GLuint)i);
    }
    return result;
}

/* The unit of a sampler with this name, or HW_MAX_TEXTURES if it has none. */
static GLint unit_named(const char *name) {
    GLint unit = 0;
    for (char wanted[24]; unit < HW_MAX_TEXTURES; unit++) {
        snprintf(wanted, sizeof wanted, "hw_texture%d", unit);
        if (strcmp(name, wanted) == 0) {
            break;
        }
    }
    return unit;
}

/* Outside the blocks there are only the samplers and the placement; nothing could set any other
 * uniform. */
static hw_result find_samplers(build *job) {
    const GladGLContext *gl = job->device->gl;
    GLint count = 0;
    gl->GetProgramiv(job->program.name, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[64] = "";
        GLint block = -1, type = 0;
        gl->GetActiveUniformName(job->program.name, i, sizeof name, NULL, name);
        gl->GetActiveUniformsiv(job->program.name, 1, &i, GL_UNIFORM_BLOCK_INDEX, &block);
        gl->GetActiveUniformsiv(job->program.name, 1, &i, GL_UNIFORM_TYPE, &type);
        if (block >= 0 || strncmp(name, "gl_", 3) == 0 || strncmp(name, "hw_placement", 12) == 0) {
            continue;
        }
        const GLint unit = unit_named(name);
        if (unit == HW_MAX_TEXTURES) {
            return hw__fail(job->reporter, HW_ERROR_GPU,
                            "shader \"%s\": nothing fills the uniform `%s`; put it in the block "
                            "hw_material_uniforms, or call a sampler hw_texture0 to hw_texture3",
                            job->name, name);
        }
        job->program.samplers[unit] = (GLenum)type;
        hw__gl_use_program(job->device, job->program.name);
        gl->Uniform1i(gl->GetUniformLocation(job->program.name, name), unit);
    }
    return HW_OK;
}

hw_result hw__gl_define_shader(hw__backend *backend, uint32_t slot, const hw_shader_desc *desc,
                               hw__reporter *reporter) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (!HW__ARRAY_RESERVE(device->allocator, &device->programs, slot + 1)) {
        return hw__fail_memory(reporter, "shader");
    }
    build job = {device, desc, HW__OR(desc->name, "unnamed"), reporter,
                 .program.name = device->gl->CreateProgram()};
    if (attach_stage(&job, true) != HW_OK || attach_stage(&job, false) != HW_OK ||
        link_stages(&job) != HW_OK || connect_blocks(&job) != HW_OK ||
        find_samplers(&job) != HW_OK) {
        hw__gl_use_program(device, 0);
        device->gl->DeleteProgram(job.program.name);
        return HW_ERROR_GPU;
    }
    job.program.placement_location =
        device->gl->GetUniformLocation(job.program.name, "hw_placement");
    snprintf(job.program.label, sizeof job.program.label, "%s", job.name);
    hw__gl_release_shader(device, slot);
    device->programs.items[slot] = job.program;
    return HW_OK;
}

hw__gl_program *hw__gl_find_program(const hw__gl_device *device, uint32_t slot) {
    hw__gl_program *program = HW__GL_SLOT(device->programs, slot);
    return program && program->name ? program : NULL;
}

void hw__gl_release_shader(hw__gl_device *device, uint32_t slot) {
    if (hw__gl_find_program(device, slot)) {
        hw__gl_use_program(device, 0);
        device->gl->DeleteProgram(device->programs.items[slot].name);
        device->programs.items[slot] = (hw__gl_program){0};
    }
}
