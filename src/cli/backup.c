#include "app/backup/backup.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

/* Takes `summary`. */
static ExitStatus report(const Invocation *call, const char *verb, json_t *summary)
{
    g_autoptr(json_t) result = summary;
    if (!result)
        return EXIT_WITH_ERROR;
    if (call->json) {
        print_json(result);
        return EXIT_DONE;
    }
    g_autoptr(Table) table = table_new("|");
    g_autofree char *files = json_list_join(member_get(result, "files"), ", ");
    g_autofree char *some_files = text_shorten(files, 200);
    print_line("%s.", verb);
    table_cell(table, "Entries");
    table_cell(table, text_count(member_integer(result, "entries", 0)).text);
    table_cell(table, "Publications");
    table_cell(table, text_count(member_integer(result, "publications", 0)).text);
    if (*files) {
        table_cell(table, "Files");
        table_cell(table, some_files);
    }
    table_print(table);
    return EXIT_DONE;
}

/* These open the store themselves, so the command line has not refused it for them. */
static gboolean refuse_as_of(const Invocation *call, GError **error)
{
    return call->app->as_of == INSTANT_UNKNOWN ||
           fail(error, ERROR_INPUT,
                "--as-of does not apply: this takes the whole registry as it is");
}

static ExitStatus run_backup(Invocation *call, GError **error)
{
    return refuse_as_of(call, error)
               ? report(call, "Backed up", backup_write(call->app, call->arguments[0], error))
               : EXIT_WITH_ERROR;
}

const Command backup_command = {
    .name = "backup",
    .group = GROUP_OPERATE,
    .data = DATA_NONE,
    .usage = "FILE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Save the database and the data folder's files in one file",
    .details =
        "Servers and workers may keep running. FILE holds the signing key, so only its owner can\n"
        "read it. An earlier backup of that name is replaced once the new one is whole, unless it\n"
        "holds history that the registry lacks.",
    .run = run_backup,
};

static ExitStatus run_restore(Invocation *call, GError **error)
{
    return refuse_as_of(call, error)
               ? report(call, "Restored", backup_restore(call->app, call->arguments[0], error))
               : EXIT_WITH_ERROR;
}

const Command restore_command = {
    .name = "restore",
    .group = GROUP_OPERATE,
    .data = DATA_NONE,
    .usage = "FILE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Bring a backup into a new data folder or an empty database",
    .details = "The backup may be from SQLite or PostgreSQL, and from an earlier version. A\n"
               "registry that has a record is never overwritten, and a file that is cut off or\n"
               "altered is refused.\n\n"
               "  assay --data /srv/assay-restored restore nightly.backup",
    .run = run_restore,
};

static ExitStatus run_copy(Invocation *call, GError **error)
{
    return refuse_as_of(call, error)
               ? report(call, "Copied", registry_copy(call->app, call->arguments[0], error))
               : EXIT_WITH_ERROR;
}

const Command copy_command = {
    .name = "copy",
    .group = GROUP_OPERATE,
    .data = DATA_NONE,
    .usage = "URL|DIR",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Copy the registry to an empty PostgreSQL database, or to a new data folder",
    .details =
        "A folder gets a SQLite database and the data folder's files. The original stays as\n"
        "it is. What is written to it after the copy begins is not copied, so stop it first\n"
        "if you are moving.\n\n"
        "  assay copy postgresql://assay@db.example/assay\n"
        "  ASSAY_DATABASE_URL=postgresql://assay@db.example/assay assay copy ./on-sqlite",
    .run = run_copy,
};
