/* Usage: compile_orders RULE_FILE...
 *
 * Prints the C source of the tables that src/scan/orders/tables.h describes. */
#include "scan/orders/compile.h"
#include "print_bytes.h"

#include <stdio.h>
#include <stdlib.h>

static GBytes *compile_files(char **paths, guint count, GError **error)
{
    g_autofree RuleFile *files = g_new(RuleFile, count);
    g_auto(GStrv) texts = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        if (!g_file_get_contents(paths[i], &texts[i], NULL, error))
            return NULL;
        files[i] = (RuleFile){paths[i], texts[i]};
    }
    return orders_compile(files, count, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) tables = compile_files(argv + 1, (guint)argc - 1, &error);
    if (!tables) {
        fprintf(stderr, "compile_orders: %s\n", error->message);
        return EXIT_FAILURE;
    }
    print_bytes("built_in_order_tables", g_bytes_get_data(tables, NULL), g_bytes_get_size(tables));
    return EXIT_SUCCESS;
}
