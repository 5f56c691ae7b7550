/* Files that appear whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

#include "io/sink.h"
#include "util/util.h"

/* ---- What differs between systems ---- */

#if defined(_WIN32)

#define SEPARATORS "/\\"
static const int endings[] = {SIGINT, SIGTERM, SIGBREAK};

/* Ctrl-C arrives on a thread of its own, so there is nothing to hold off. */
typedef int signal_mask;

static void hold_signals(signal_mask *before) {
    *before = 0;
}

static void release_signals(const signal_mask *before) {
    (void)before;
}

static bool names_a_stream(const char *path) {
    return strcasecmp(path, "nul") == 0 || strncmp(path, "\\\\.\\", 4) == 0;
}

static char *follow_links(const char *path) {
    char *target = _fullpath(NULL, path, 0);
    return target ? target : strdup(path);
}

static bool replace(const char *from, const char *to) {
    errno = EACCES; /* the usual cause: another program has it open */
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

static int make_one_directory(const char *path) {
    return mkdir(path);
}

#else

#define SEPARATORS "/"
#define O_BINARY 0
static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

typedef sigset_t signal_mask;

static void hold_signals(signal_mask *before) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

static void release_signals(const signal_mask *before) {
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* These may lead to a regular file, but one that the shell has opened and is holding. */
static bool names_a_stream(const char *path) {
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

static char *follow_links(const char *path) {
    char *target = realpath(path, NULL);
    return target ? target : strdup(path);
}

static bool replace(const char *from, const char *to) {
    return rename(from, to) == 0;
}

static int make_one_directory(const char *path) {
    return mkdir(path, 0777);
}

#endif

/* ---- The unfinished files, for a signal to remove ---- */

typedef struct unfinished {
    struct unfinished *next;
    int descriptor; /* -1 once it is being closed */
    char path[];
} unfinished;

static unfinished *unfinished_files;
static atomic_flag list_lock = ATOMIC_FLAG_INIT;

/* Signals are held off first, so a handler never waits for the thread that it interrupted. */
static void lock_list(signal_mask *before) {
    hold_signals(before);
    while (atomic_flag_test_and_set(&list_lock))
        ;
}

static void unlock_list(const signal_mask *before) {
    atomic_flag_clear(&list_lock);
    release_signals(before);
}

/* Keeps the lock, so that no other thread starts a file before the program ends. */
static void remove_unfinished(int number) {
    signal_mask before;
    lock_list(&before);
    for (const unfinished *each = unfinished_files; each; each = each->next) {
        /* Windows will not remove a file that is open. */
        if (unlink(each->path) != 0 && each->descriptor >= 0 && close(each->descriptor) == 0)
            unlink(each->path);
    }
    for (size_t i = 0; i < COUNT(endings); i++)
        signal(endings[i], SIG_DFL);
    raise(number);
    release_signals(&before);
}

static void catch_endings(void) {
    static bool caught;
    for (size_t i = 0; !caught && i < COUNT(endings); i++)
        if (signal(endings[i], remove_unfinished) == SIG_IGN) /* as under nohup */
            signal(endings[i], SIG_IGN);
#if defined(SIGXFSZ)
    if (!caught)
        signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
#endif
    caught = true;
}

static size_t directory_length(const char *path) {
    size_t length = strlen(path);
    while (length && !strchr(SEPARATORS, path[length - 1]))
        length--;
    return length;
}

/* Makes an empty file in the target's directory, or sets errno. */
static unfinished *start_beside(const char *target) {
    static uint32_t serial;
    const size_t directory = directory_length(target), name_room = 48;
    unfinished *file = malloc(sizeof *file + directory + name_room);
    if (!file)
        return NULL;
    memcpy(file->path, target, directory);
    signal_mask before;
    lock_list(&before);
    catch_endings();
    do {
        snprintf(file->path + directory, name_room, ".shoal-%d-%u.part", (int)getpid(), serial++);
        file->descriptor = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, 0666);
    } while (file->descriptor < 0 && errno == EEXIST);
    const int cause = errno;
    if (file->descriptor >= 0) {
        file->next = unfinished_files;
        unfinished_files = file;
    } else {
        free(file);
        file = NULL;
    }
    unlock_list(&before);
    errno = cause;
    return file;
}

static void forget(unfinished *file) {
    signal_mask before;
    lock_list(&before);
    unfinished **link = &unfinished_files;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    unlock_list(&before);
    free(file);
}

/* ---- Outputs ---- */

bool is_stream(const char *path) {
    struct stat status;
    return names_a_stream(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Sets out->file, or errno. A file that is replaced keeps its permissions and any link to it. */
static void open_temporary(output *out) {
    struct stat old;
    const bool exists = stat(out->path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return;
    }
    if (exists ? access(out->path, W_OK) != 0 : errno != ENOENT || !*out->path)
        return;
    out->target = follow_links(out->path);
    out->temporary = out->target ? start_beside(out->target) : NULL;
    if (!out->temporary)
        return;
    if (exists)
        chmod(out->temporary->path, old.st_mode & 0777);
    out->file = fdopen(out->temporary->descriptor, "wb");
    if (!out->file)
        close(out->temporary->descriptor);
}

bool output_open(output *out, const char *path, shoal_error *error) {
    *out = (output){.path = strdup(path)};
    if (out->path && is_stream(path))
        out->file = fopen(path, "ab");
    else if (out->path)
        open_temporary(out);
    if (out->file)
        return true;
    explain(error, "%s: cannot write it: %s", path,
            errno == ENOENT ? "its directory does not exist" : strerror(errno));
    output_abandon(out);
    return false;
}

static void release(output *out) {
    if (out->temporary)
        forget(out->temporary);
    free(out->target);
    free(out->path);
    *out = (output){0};
}

bool output_commit(output *out, shoal_error *error) {
    const bool written = !ferror(out->file);
    const int cause = errno ? errno : EIO; /* left by the write that failed, if one did */
    if (out->temporary)
        out->temporary->descriptor = -1;
    const bool closed = fclose(out->file) == 0;
    out->file = NULL;
    if (written && closed && (!out->temporary || replace(out->temporary->path, out->target))) {
        release(out);
        return true;
    }
    explain(error, "%s: cannot write it: %s", out->path,
            strerror(closed && !written ? cause : errno));
    output_abandon(out);
    return false;
}

void output_abandon(output *out) {
    if (out->temporary)
        out->temporary->descriptor = -1;
    if (out->file)
        fclose(out->file);
    if (out->temporary)
        unlink(out->temporary->path);
    release(out);
}

bool write_file(const char *path, const void *bytes, size_t size, shoal_error *error) {
    output out;
    if (!output_open(&out, path, error))
        return false;
    fwrite(bytes, 1, size, out.file);
    return output_commit(&out, error);
}

bool write_json(const char *path, const json_t *value, shoal_error *error) {
    output out;
    if (!output_open(&out, path, error))
        return false;
    if (json_dumpf(value, out.file, JSON_INDENT(2) | JSON_ENCODE_ANY) != 0 && !ferror(out.file)) {
        output_abandon(&out);
        return fail(error, "%s: cannot write it: some text in it is not UTF-8", path);
    }
    fputc('\n', out.file);
    return output_commit(&out, error);
}

bool check_not_input(const char *output_path, const char *input_path, shoal_error *error) {
    char *written = follow_links(output_path), *read = follow_links(input_path);
    const bool same = written && read && strcmp(written, read) == 0 && !is_stream(output_path);
    free(written);
    free(read);
    return !same ||
           fail(error, "%s: writing it would replace the input; use another name", output_path);
}

bool make_directory(const char *path, shoal_error *error) {
    char *partial = strdup(path);
    if (!partial)
        return fail(error, "%s: there is no memory to make it", path);
    /* A parent that cannot be made shows in the last step. */
    for (char *at = partial; *at; at++) {
        const char letter = *at;
        if (at > partial && strchr(SEPARATORS, letter)) {
            *at = 0;
            make_one_directory(partial);
            *at = letter;
        }
    }
    free(partial);
    if (make_one_directory(path) == 0)
        return true;
    const int cause = errno;
    struct stat status;
    return (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
           fail(error, "%s: cannot make the directory: %s", path,
                cause == EEXIST ? "a file has that name" : strerror(cause));
}

bool check_writable(const char *path, shoal_error *error) {
    struct stat status;
    if (!path || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
        return true;
    output trial;
    if (!output_open(&trial, path, error))
        return false;
    output_abandon(&trial);
    return true;
}

bool same_file(const char *a, const char *b) {
    if (!a || !b)
        return false;
    struct stat first, second;
    /* Windows gives every file the number 0. */
    return strcmp(a, b) == 0 ||
           (stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_ino != 0 &&
            first.st_ino == second.st_ino && first.st_dev == second.st_dev);
}
