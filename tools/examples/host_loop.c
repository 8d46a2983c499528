/* Headway inside a program that keeps its own window, context, input and loop, here SDL2's.
 * The host draws a sky before the engine's cube and a bar over it, with GL state that it sets only
 * once. Space stops the cube, and the wheel zooms. */
#include <headway/headway.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <SDL.h>

/* ---- The engine's part, which runs on its updater ---- */

static void update(hw_frame *frame, void *user) {
    double *distance_m = user;
    const hw_input *input = hw_frame_input(frame);
    *distance_m *= SDL_pow(0.9, input->wheel[1]);
    if (input->pressed[HW_KEY_SPACE]) {
        hw_time_set_paused(hw_frame_engine(frame), !hw_frame_time(frame)->paused);
    }
}

static void draw(hw_frame *frame, void *user) {
    const double *distance_m = user;
    const double eye[3] = {0, *distance_m / 2, *distance_m};
    hw_pass_begin(frame, &(hw_pass_desc){.camera = hw_camera_look_at(eye, (double[]){0, 0, 0}),
                                         .clear = HW_CLEAR_DEPTH}); /* keeps the host's sky */
    float spin[16];
    hw_pose_matrix(&(hw_pose){.yaw_rad = (float)hw_frame_time(frame)->sim_s}, spin);
    hw_draw(frame, &(hw_draw_desc){.mesh = hw_engine_builtins(hw_frame_engine(frame))->cube,
                                   .transform = spin,
                                   .color = HW_RGB(1, 0.5f, 0.2f)});
    if (hw_frame_time(frame)->paused) {
        hw_draw_text(
            frame, &(hw_text_desc){
                       .text = "Paused", .x = 16, .y = 8, .size_px = 64, .color = HW_RGB(1, 1, 0)});
    }
}

/* ---- The host's own GL: two strips, of vertices 0 to 3 and 4 to 7 ---- */

static void attach_shader(GLuint program, GLenum stage, const char *text) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void set_up_gl(void) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER,
                  "#version 330 core\n"
                  "out vec3 tint;\n"
                  "void main() {\n"
                  "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);\n"
                  "    bool bar = gl_VertexID >= 4;\n"
                  "    tint = bar ? vec3(0.1, 0.8, 0.3) : vec3(0.2, 0.4, 0.9) * corner.y;\n"
                  "    gl_Position = vec4((2 * corner - 1) * vec2(1, bar ? 0.03 : 1), 0, 1);\n"
                  "}");
    attach_shader(program, GL_FRAGMENT_SHADER,
                  "#version 330 core\n"
                  "in vec3 tint;\n"
                  "out vec4 color;\n"
                  "void main() { color = vec4(tint, 1); }");
    glLinkProgram(program);
    glUseProgram(program);
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
}

/* ---- Between the two ---- */

static hw_gl_function find_gl_function(const char *name, void *user) {
    (void)user;
    return __extension__(hw_gl_function) SDL_GL_GetProcAddress(name);
}

static void resize(SDL_Window *window, hw_engine *engine) {
    hw_input_event event = {.type = HW_INPUT_RESIZE};
    SDL_GL_GetDrawableSize(window, &event.width, &event.height);
    glViewport(0, 0, event.width, event.height);
    hw_input_push(engine, &event);
}

static void forward(const SDL_Event *event, SDL_Window *window, hw_engine *engine) {
    const bool is_key = event->type == SDL_KEYDOWN || event->type == SDL_KEYUP;
    if (is_key && (int)event->key.keysym.scancode < HW_MOUSE_LEFT) {
        hw_input_push(engine, &(hw_input_event){.type = HW_INPUT_BUTTON,
                                                .button = (hw_button)event->key.keysym.scancode,
                                                .on = event->type == SDL_KEYDOWN,
                                                .repeat = event->key.repeat});
    } else if (event->type == SDL_MOUSEWHEEL) {
        hw_input_push(engine, &(hw_input_event){.type = HW_INPUT_WHEEL, .y = event->wheel.y});
    } else if (event->type == SDL_WINDOWEVENT &&
               event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED) {
        resize(window, engine);
    } else if (event->type == SDL_QUIT) {
        hw_engine_quit(engine);
    }
}

static bool run(SDL_Window *window) {
    double distance_m = 2.5;
    const hw_engine_desc desc = {.backend = HW_BACKEND_HOSTED,
                                 .host.find_gl_function = find_gl_function,
                                 .update = update,
                                 .draw = draw,
                                 .user = &distance_m};
    set_up_gl();
    hw_engine *engine = hw_engine_create(&desc, NULL);
    if (!engine) {
        return false;
    }
    resize(window, engine);
    for (bool running = true; running;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            forward(&event, window, engine);
        }
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        running = hw_engine_step(engine);
        glDrawArrays(GL_TRIANGLE_STRIP, 4, 4);
        SDL_GL_SwapWindow(window);
    }
    hw_engine_destroy(engine);
    return true;
}

int main(void) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("Headway in an SDL window", SDL_WINDOWPOS_UNDEFINED,
                                          SDL_WINDOWPOS_UNDEFINED, 960, 540,
                                          SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    bool ran = false;
    if (context) {
        SDL_GL_SetSwapInterval(1);
        ran = run(window);
        SDL_GL_DeleteContext(context);
    } else {
        fprintf(stderr, "host_loop: cannot open a window with OpenGL 3.3: %s\n", SDL_GetError());
    }
    SDL_DestroyWindow(window);
    SDL_Quit();
    return ran ? 0 : 1;
}
