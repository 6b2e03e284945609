/* Runs each target on its seeds and past findings. It needs no clang. */
#include "target.h"

#include "base/file.h"

static void replay(gconstpointer data)
{
    const FuzzTarget *target = data;
    g_autofree char *folder = g_build_filename("tests/fuzz/inputs", target->name, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(listing);
    fuzz_run(target, "", 0);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_test_message("%s", path);
        g_autoptr(GBytes) input = file_read(path, G_MAXINT, NULL);
        g_assert_nonnull(input);
        fuzz_run(target, g_bytes_get_data(input, NULL), g_bytes_get_size(input));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const FuzzTarget *const *target = fuzz_targets; *target; target++) {
        g_autofree char *path = g_strconcat("/fuzz-inputs/", (*target)->name, NULL);
        g_test_add_data_func(path, *target, replay);
    }
    return g_test_run();
}
