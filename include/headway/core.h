/* What every other header shares: results, time units, bytes, and the host's allocator and logger.
 *
 * Conventions of the whole API:
 * - A descriptor is filled with designated initialisers, and zero asks for the default. It is
 *   copied, with the text and bytes that it points to, unless its field says otherwise.
 * - A handle is passed by value, and its `id` is zero for none. One that outlives its object is
 *   stale: using it is a reported error, never undefined behaviour. It means something only to the
 *   engine that made it; to another, it may name some other object.
 * - A function that fails returns an `hw_result`, or a zero handle, and logs a message, which
 *   hw_engine_last_error also returns. Any function may fail with HW_ERROR_THREAD when called from
 *   a thread other than the one it names, and with HW_ERROR_MEMORY.
 * - What lasts a frame takes the `hw_frame`; what lasts longer takes the `hw_engine`. Neither may
 *   be NULL.
 * - No C++ exception or longjmp may leave a callback. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HW_VERSION_MAJOR 0
#define HW_VERSION_MINOR 2
#define HW_VERSION_PATCH 0

/* The API has no variables, so a program needs no mark to import it from a DLL. */
#if !defined(_WIN32)
#define HW__EXPORT __attribute__((visibility("default")))
#elif defined(HW__BUILDING_SHARED)
#define HW__EXPORT __declspec(dllexport)
#else
#define HW__EXPORT
#endif

#ifdef __cplusplus
#define HW_API extern "C" HW__EXPORT
#else
#define HW_API HW__EXPORT
#endif

#if !defined(__GNUC__)
#define HW_PRINTF(format_at, arguments_at)
#elif defined(__MINGW32__) && !defined(__clang__) /* where plain `printf` means that of 1998 */
#define HW_PRINTF(format_at, arguments_at)                                                         \
    __attribute__((format(gnu_printf, format_at, arguments_at)))
#else
#define HW_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#endif

typedef struct hw_engine hw_engine;
typedef struct hw_frame hw_frame;

/** A time or a duration, in nanoseconds. */
typedef int64_t hw_ns;

#define HW_US(count) ((hw_ns)((count)*INT64_C(1000)))
#define HW_MS(count) ((hw_ns)((count)*INT64_C(1000000)))
#define HW_SECONDS(count) ((hw_ns)((count)*INT64_C(1000000000)))
/** The period of a rate, to the nearest nanosecond. */
#define HW_HZ(rate) ((hw_ns)((2e9 / (rate) + 1) / 2))
#define HW_FOREVER INT64_MAX

typedef enum hw_result {
    HW_OK,
    HW_ERROR_ARGUMENT, /* a field or an argument is wrong; the message names it */
    HW_ERROR_STALE,    /* a handle is zero, or its object is gone */
    HW_ERROR_THREAD,   /* called from the wrong thread */
    HW_ERROR_STATE,    /* not possible at this moment, such as while the engine closes */
    HW_ERROR_LIMIT,    /* a limit of the descriptor was reached; the message names it */
    HW_ERROR_MEMORY,   /* the allocator returned NULL */
    HW_ERROR_SYSTEM,   /* the system refused a thread, a window or a context */
    HW_ERROR_GPU,      /* the driver refused a shader or an upload */
    HW_ERROR_LOAD,     /* a content type's `load` gave up */
} hw_result;

typedef struct hw_error {
    hw_result code;
    char message[508]; /* one line of UTF-8, cut to fit */
} hw_error;

/** Bytes that the caller owns. */
typedef struct hw_bytes {
    const void *data;
    size_t size;
} hw_bytes;

/** The bytes of a variable or an array (not of what a pointer points to). In C++ it refuses to
 *  compile for a string, a container or a view, whose own bytes are not its contents. */
#ifdef __cplusplus
#define HW_BYTES(object) (hw_bytes{&(object), hw__plain<decltype((object))>::size})
extern "C++" {
template <class T> char hw__is_view(typename T::traits_type *);  /* as std::string_view */
template <class T> char hw__is_view(typename T::element_type *); /* as std::span */
template <class T> int hw__is_view(...);
template <class T> struct hw__plain;
template <class T> struct hw__plain<T &> {
#ifdef __clang__
    static constexpr bool owns_nothing = __is_trivially_destructible(T);
#else
    static constexpr bool owns_nothing = __has_trivial_destructor(T);
#endif
    static_assert(owns_nothing && sizeof(hw__is_view<T>(nullptr)) != sizeof(char),
                  "HW_BYTES would take this object, not its contents: write hw_bytes{data, size}");
    static constexpr size_t size = sizeof(T);
};
}
#else
#define HW_BYTES(object) ((hw_bytes){&(object), sizeof(object)})
#endif

/** Pixels, from the top left. */
typedef struct hw_rect {
    int32_t x, y, width, height;
} hw_rect;

/** Where the library's memory comes from. Zero: malloc and free.
 *
 *  Both functions are called from every thread of the engine, loaders included, so a lock in them
 *  can make a frame wait for a loader. Blocks are aligned as malloc's are. */
typedef struct hw_allocator {
    void *(*allocate)(size_t size, void *user); /* may return NULL */
    void (*release)(void *block, void *user);   /* never given NULL */
    void *user;
} hw_allocator;

typedef enum hw_log_level { HW_LOG_WARNING, HW_LOG_ERROR } hw_log_level;

/** Where messages go. Zero: stderr.
 *
 *  `write` is called from several threads, perhaps at once, but loaders leave their messages to the
 *  updater. `message` has no final newline and lives until `write` returns.
 *
 *  A refused call that repeats is logged at most 4 times, and then with its count at the 100th
 *  time, the 10,000th and so on. If only its numbers differ, the first 8 of those are logged too.
 */
typedef struct hw_logger {
    void (*write)(hw_log_level level, const char *message, void *user);
    void *user;
} hw_logger;

/** The version of the library that is running, such as "0.1.0".
 *
 *  Thread: any. Cannot fail. The text is static. */
HW_API const char *hw_version(void);
