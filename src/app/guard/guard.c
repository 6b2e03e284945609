#include "app/guard/guard.h"

#include "app/attestations/verify.h"
#include "app/company/launch_targets.h"
#include "app/gate/own_files.h"
#include "app/guard/declared.h"
#include "app/guard/memory.h"
#include "app/guard/session.h"
#include "app/guard/spellings.h"
#include "base/text.h"
#include "formats/project/configured.h"
#include "formats/project/lock_file.h"
#include "formats/project/server.h"
#include "formats/text_file.h"

#include <string.h>

/* The nearest, up to the top of the checkout; or NULL. The caller frees. */
static char *find_lock(void)
{
    for (g_autofree char *folder = g_get_current_dir();;) {
        g_autofree char *path = g_build_filename(folder, LOCK_FILE, NULL);
        g_autofree char *checkout = g_build_filename(folder, ".git", NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
        if (g_file_test(checkout, G_FILE_TEST_EXISTS) || text_equal(folder, "/"))
            return NULL;
        g_autofree char *inner = folder;
        folder = g_path_get_dirname(inner);
    }
}

/* The lock has no secrets, so a server is known by its address or else by its very command. */
static gboolean is_pin_of(const Pin *pin, const char *const *command, const char *own_target)
{
    g_auto(GStrv) words = server_words(pin->config);
    g_autoptr(json_t) targets = launch_targets((const char *const *)guarded_command(words));
    g_autofree char *address = address_target(server_url(pin->config));
    const char *target = address ? address : json_string_value(json_array_get(targets, 0));
    return text_is_web_url(own_target)
               ? text_equal(target, own_target)
               : g_strv_equal((const char *const *)guarded_command(words), command);
}

/* A release's findings are placed after its name, and the guard's own are not. */
static json_t *findings_accepted_in(const Pin *pin)
{
    json_t *accepted = json_array();
    for (guint i = 0; i < pin->accepted->len; i++) {
        const AcceptedReason *reason = pin->accepted->pdata[i];
        const char *place = reason->file;
        const PinnedPackage *own = pin->packages->len > 0 ? pin->packages->pdata[0] : NULL;
        g_autofree char *prefix =
            own ? g_strdup_printf("%s:%s/", package_ecosystem_name(own->package->ecosystem),
                                  own->package->name)
                : NULL;
        if (place && prefix && g_str_has_prefix(place, prefix))
            place += strlen(prefix);
        if (place && reason->about)
            json_array_append_new(accepted, json_sprintf("%s %s", reason->about, place));
    }
    return accepted;
}

/* NULL when the pin has neither a server's list nor a release that declares tools. */
static Approval *approval_of_pin(const Lock *lock, const Pin *pin, const char *path)
{
    const PinnedPackage *own = pin->packages->len > 0 ? pin->packages->pdata[0] : NULL;
    g_autoptr(json_t) list =
        json_pack("{s:O?, s:s?}", "tools", pin->tools, "instructions", pin->instructions);
    g_autoptr(Approval) approval = approval_new(APPROVED_BY_LOCK, path, list);
    approval->accepted = findings_accepted_in(pin);
    if (own && own->release.digest)
        approval->declared = declared_list_of(g_tree_lookup(lock->releases, own->release.digest));
    return approval->tools || approval->declared ? g_steal_pointer(&approval) : NULL;
}

/* `*approval` is left alone when the lock has no tools for this server. */
static gboolean read_lock(const GuardRequest *request, const char *own_target, Approval **approval,
                          GError **error)
{
    g_autofree char *path =
        request->lock ? g_canonicalize_filename(request->lock, NULL) : find_lock();
    g_autoptr(Lock) lock = path ? lock_read(path, error) : NULL;
    for (GTreeNode *node = lock ? g_tree_node_first(lock->pins[ITEM_SERVER]) : NULL;
         node && !*approval; node = g_tree_node_next(node))
        if (is_pin_of(g_tree_node_value(node), request->command, own_target))
            *approval = approval_of_pin(lock, g_tree_node_value(node), path);
    if (lock && request->lock && !*approval)
        return fail(error, ERROR_INPUT, "%s pins no tools for this server", request->lock);
    return lock || !path;
}

gboolean guard_run(App *app, const GuardRequest *request, GuardOutcome *outcome, GError **error)
{
    if (request->against && request->lock)
        return fail(error, ERROR_INPUT, "choose one of --against and --lock");
    g_autoptr(json_t) targets = launch_targets(request->command);
    g_autoptr(json_t) pinned = pinned_keys_read(request->key_paths, error);
    g_autoptr(Approval) given = NULL;
    if (!pinned ||
        (request->against
             ? !(given = approval_read(app, request->against, error))
             : !read_lock(request, json_string_value(json_array_get(targets, 0)), &given, error)))
        return FALSE;

    ShortText id = guard_server_id(request->command);
    g_autoptr(GArray) spellings = spellings_of(app, targets);
    GuardQuestion question = {id.text, request->registry, pinned, spellings, given};
    g_autoptr(Rechecks) rechecks = rechecks_new(app, &question);
    g_autoptr(Approval) approval = rechecks_ask_first(rechecks, error);
    if (!approval || (outcome->refusal = g_steal_pointer(&approval->refusal)))
        return approval != NULL;
    g_autofree char *program = g_filename_display_basename(request->command[0]);
    g_autoptr(Screen) screen = screen_new(app, id.text, program, g_steal_pointer(&approval), error);
    return screen &&
           guard_session_run(app, screen, request->command, rechecks, &outcome->status, error);
}
