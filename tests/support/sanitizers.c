/* Part of every program in a sanitizer build. It keeps libraries that are not instrumented out of
 * the reports. */
#include <dlfcn.h>

const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);
const char *__tsan_default_suppressions(void);

/* Unloading a GL driver would turn whatever its globals point to into leaks. */
int dlclose(void *handle) {
    (void)handle;
    return 0;
}

/* LeakSanitizer guesses the extent of a loaded driver's thread-local storage from its address, and
 * crashes when the heap happens to put it 16 bytes into a page. */
const char *__lsan_default_options(void) {
    return "print_suppressions=0:intercept_tls_get_addr=0";
}

/* SDL2 looks for a session bus, and D-Bus keeps what that took. */
const char *__lsan_default_suppressions(void) {
    return "leak:libdbus-1.so\n";
}

/* ThreadSanitizer sees Mesa's and LLVM's calls of libc, but not the atomics that order them.
 *
 * GDAL locks a new mutex while it holds the lock that guards their creation, and later takes the
 * two in the other order. No other thread can know the new one yet, so that cannot deadlock. Xerces
 * does the like while GDAL starts it, on one thread. */
const char *__tsan_default_suppressions(void) {
    return "race:swrast_dri.so\n"
           "race:libgallium\n"
           "race:libLLVM\n"
           "deadlock:CPLCreateOrAcquireMutexEx\n"
           "deadlock:libxerces-c\n";
}
