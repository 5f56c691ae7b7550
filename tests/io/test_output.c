#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/files.h"

static int32_t files_here(void) {
    DIR *directory = opendir(".");
    int32_t count = -2;
    while (directory && readdir(directory))
        count++;
    ck_assert(directory && closedir(directory) == 0);
    return count;
}

static void expect_contents(const char *path, const char *wanted) {
    char *held = read_bytes(path, NULL);
    ck_assert_str_eq(held, wanted);
    free(held);
}

static shoal_view coast_view(void) {
    return shoal_view_of(coast_rows(false, 0), COAST_WIDTH, COAST_HEIGHT);
}

START_TEST(npy_is_written_as_numpy_writes_it) {
    const float cells[] = {1, 2, 3, 4, 5, 6}, wanted[] = {1, 4, 2, 5, 3, 6};
    const shoal_view views[] = {shoal_view_of(cells, 3, 1), shoal_view_of(cells + 3, 3, 1)};
    shoal_error error;
    ck_assert(write_channels("a.npy", views, 2, NULL, &error));
    size_t size;
    char *bytes = read_bytes("a.npy", &size);
    const char header[] =
        "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (1, 3, 2), } ";
    ck_assert_uint_eq(size, 128 + sizeof wanted);
    ck_assert_mem_eq(bytes, header, sizeof header - 1);
    ck_assert_int_eq(bytes[127], '\n');
    ck_assert_mem_eq(bytes + 128, wanted, sizeof wanted);
    free(bytes);
}
END_TEST

START_TEST(any_view_is_written_row_zero_first) {
    static const char *const paths[] = {"a.npy", "a.RAW", "a.r32", "a.f16"};
    shoal_view upside_down =
        shoal_view_of(coast_rows(true, 0) + COAST_CELLS - COAST_WIDTH, COAST_WIDTH, COAST_HEIGHT);
    upside_down.y_stride *= -1;
    shoal_error error;
    ck_assert(write_plane(paths[_i], upside_down, &error));
    expect_coast(paths[_i], "'width': 37, 'height': 21");
    ck_assert(write_plane(paths[_i], coast_view(), &error));
    expect_coast(paths[_i], "'width': 37, 'height': 21");
    ck_assert(!write_plane("a.jpg", coast_view(), &error) && strstr(error.message, ".npy"));
    ck_assert_int_eq(files_here(), 1);
}
END_TEST

START_TEST(a_stack_appears_only_when_whole) {
    frame_stack stack;
    shoal_error error;
    ck_assert(stack_open(&stack, "a.npy", 2, COAST_WIDTH, COAST_HEIGHT, &error));
    ck_assert(
        stack_add(&stack, shoal_view_constant(&(float){3}, COAST_WIDTH, COAST_HEIGHT), &error));
    ck_assert(stack_add(&stack, coast_view(), &error) && !file_exists("a.npy"));
    ck_assert(output_commit(&stack.out, &error));
    ck_assert_int_eq(expect_coast("a.npy", "'frame': 1")->frames, 2);

    ck_assert(stack_open(&stack, "b.npy", 2, 5, 5, &error));
    ck_assert(!stack_add(&stack, coast_view(), &error));
    output_abandon(&stack.out);
    ck_assert_int_eq(files_here(), 1);
}
END_TEST

/* A limit on file size fails a write just as a full disk does. */
START_TEST(a_failed_write_is_an_error_and_keeps_the_old_file) {
    static const char *const paths[] = {"a.npy", "a.f16", "a.exr", "a.png", "picture.png"};
    shoal_error error;
    if (_i < 4 && !check_plane_format(paths[_i], &error))
        return;
    float *noise = new_plane(300, 300);
    rng stream = {1};
    for (int32_t i = 0; i < 300 * 300; i++)
        noise[i] = random_float(&stream, -1, 1);
    write_text(paths[_i], "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, before.rlim_max});
    const bool written = _i < 4 ? write_plane(paths[_i], shoal_view_of(noise, 300, 300), &error)
                                : write_picture(paths[_i], (uint8_t *)noise, 300, 300, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    free(noise);
    ck_assert(!written);
    ck_assert_msg(strstr(error.message, "too large"), "%s", error.message);
    expect_contents(paths[_i], "old");
    ck_assert_int_eq(files_here(), 1);
}
END_TEST

START_TEST(a_signal_leaves_nothing_half_written) {
    const int number = _i ? SIGTERM : SIGINT;
    write_text("a.csv", "old");
    const pid_t child = fork();
    if (child == 0) {
        output first, second;
        shoal_error error;
        signal(number, SIG_DFL);
        if (output_open(&first, "a.csv", &error) && output_open(&second, "b.csv", &error) &&
            fputs("new", first.file) >= 0 && fflush(first.file) == 0)
            raise(number);
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == number);
    expect_contents("a.csv", "old");
    ck_assert_int_eq(files_here(), 1);
}
END_TEST

START_TEST(a_pipe_is_written_in_place) {
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    shoal_error error;
    ck_assert(write_plane("pipe", shoal_view_constant(&(float){1}, 2, 2), &error));
    char bytes[200];
    ck_assert_int_eq(read(reader, bytes, sizeof bytes), 128 + 16);
    close(reader);
    struct stat status;
    ck_assert(stat("pipe", &status) == 0 && S_ISFIFO(status.st_mode));
    expect_refusal("pipe", ROLE_ANY, "", "pipe");
}
END_TEST

START_TEST(links_and_permissions_outlive_a_write) {
    write_text("real", "old");
    ck_assert(chmod("real", 0640) == 0 && symlink("real", "link") == 0);
    shoal_error error;
    ck_assert(write_file("link", "new", 3, &error));
    expect_contents("real", "new");
    struct stat status;
    ck_assert(stat("real", &status) == 0 && (status.st_mode & 0777) == 0640);
    ck_assert(!check_not_input("./link", "real", &error) &&
              check_not_input("other", "real", &error));
}
END_TEST

START_TEST(directories_are_made_and_small_files_read) {
    shoal_error error;
    ck_assert(!write_file("a/b/c", "12345", 5, &error) && strstr(error.message, "directory"));
    ck_assert(make_directory("a/b/", &error) && make_directory("a/b", &error));
    ck_assert(write_file("a/b/c", "12345", 5, &error));
    ck_assert(!make_directory("a/b/c", &error) && !make_directory("a/b/c/d", &error));
    ck_assert(!write_file("a/b", "", 0, &error));
    char *bytes;
    size_t size;
    ck_assert(!read_file("a/b/c", 4, &bytes, &size, &error) && strstr(error.message, "limit"));
    ck_assert(!read_file("a/b", 99999, &bytes, &size, &error));
    ck_assert(read_file("a/b/c", 5, &bytes, &size, &error) && size == 5);
    ck_assert_str_eq(bytes, "12345");
    free(bytes);
}
END_TEST

TCase *output_tests(void) {
    TCase *group = scratch_group("output");
    tcase_add_test(group, npy_is_written_as_numpy_writes_it);
    tcase_add_loop_test(group, any_view_is_written_row_zero_first, 0, 4);
    tcase_add_test(group, a_stack_appears_only_when_whole);
    tcase_add_loop_test(group, a_failed_write_is_an_error_and_keeps_the_old_file, 0, 5);
    tcase_add_loop_test(group, a_signal_leaves_nothing_half_written, 0, 2);
    tcase_add_test(group, a_pipe_is_written_in_place);
    tcase_add_test(group, links_and_permissions_outlive_a_write);
    tcase_add_test(group, directories_are_made_and_small_files_read);
    return group;
}
