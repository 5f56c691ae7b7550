#include "util/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "util/util.h"

progress progress_start(const char *label) {
    return (progress){.label = label, .started = seconds_now()};
}

void progress_update(progress *bar, double fraction) {
    static const char filled[] = "##############################";
    const int32_t width = sizeof filled - 1;
    const double now = seconds_now(), elapsed = now - bar->started;
    if (elapsed < 0.5 || now - bar->drawn < 0.1 || fraction <= 0 || !isatty(STDERR_FILENO))
        return;
    bar->drawn = now;
    fprintf(stderr, "\r%s [%-*.*s] %3.0f%%, %.0f s left ", bar->label, width,
            (int)(fraction * width), filled, 100 * fraction, elapsed * (1 - fraction) / fraction);
}

void progress_end(const progress *bar) {
    if (bar->drawn > 0)
        fprintf(stderr, "\r%79s\r", "");
}
