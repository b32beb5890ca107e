// A stand-in for a graphics driver that queues its swaps and stamps them through GLX_OML_sync_control, at 80 Hz.
// Preloaded, it takes the place of GLX for GLFW, and passes all else on to the real one.
// Its swaps hang while the working folder holds a file named "hang".
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PERIOD_US = 12500 };
static int64_t refresh_us;

#define REAL(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

void *dlopen(const char *name, int flags) {
    Dl_info self;
    dladdr(&refresh_us, &self);
    return REAL(dlopen)(name && !strcmp(name, "libGLX.so.0") ? self.dli_fname : name, flags);
}

void glXSwapBuffers(void *display, unsigned long drawable) {
    struct timespec now;
    while (access("hang", F_OK) == 0) usleep(10000);
    REAL(glXSwapBuffers)(display, drawable);
    clock_gettime(CLOCK_MONOTONIC, &now);
    refresh_us = ((now.tv_sec * 1000000 + now.tv_nsec / 1000) / PERIOD_US + 1) * PERIOD_US;
}

static int wait_for_swap(void *display, unsigned long drawable, int64_t target, int64_t *time, int64_t *refreshes, int64_t *swaps) {
    struct timespec until = {refresh_us / 1000000, refresh_us % 1000000 * 1000};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL)) {}
    *time = refresh_us;
    return 1;
}

const char *glXQueryExtensionsString(void *display, int screen) {
    static char all[8192];
    snprintf(all, sizeof all, "GLX_OML_sync_control %s", REAL(glXQueryExtensionsString)(display, screen));
    return all;
}

void *glXGetProcAddress(const char *name) {
    return strcmp(name, "glXWaitForSbcOML") ? REAL(glXGetProcAddress)(name) : wait_for_swap;
}
