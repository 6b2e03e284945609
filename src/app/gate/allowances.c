#include "app/gate/allowances.h"

#include "app/gate/rulings.h"
#include "base/text.h"
#include "formats/project/server.h"

#include <string.h>

/* Each runs the package that it is given, and has no shell. */

/* With one of these, other code can run in the allowed package's name. */
static const char *const steering_variables[] = {
    "PATH",     "HOME",  "NODE_*",      "NPM_CONFIG_*", "BUN_*",    "YARN_*",
    "PYTHON*",  "UV_*",  "PIP_*",       "PIPX_*",       "LD_*",     "DYLD_*",
    "*_PROXY",  "SSL_*", "*_CA_BUNDLE", "XDG_*",        "DOCKER_*", "CONTAINER*",
    "BASH_ENV", "ENV",   "SHELL",       "COMSPEC"};
static const char *const steering_options[] = {"--entrypoint*",   "--privileged*",   "--cap-add*",
                                               "--node-options*", "--script-shell*", "--call*",
                                               "--python*",       "*docker.sock*"};

static gboolean matches_any(const char *text, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (g_pattern_match_simple(patterns[i], text))
            return TRUE;
    return FALSE;
}

static gboolean is_steered(const Launch *launch, char **words)
{
    const char *name;
    json_t *value;
    json_object_foreach(launch->variables, name, value) {
        g_autofree char *upper = g_ascii_strup(name, -1);
        if (matches_any(upper, steering_variables, G_N_ELEMENTS(steering_variables)) &&
            !text_equal(upper, "NODE_ENV") && !text_equal(upper, "PYTHONUNBUFFERED"))
            return TRUE;
    }
    gboolean names_package = FALSE, has_line = FALSE;
    for (; *words; words++) {
        if (matches_any(*words, steering_options, G_N_ELEMENTS(steering_options)))
            return TRUE;
        names_package |= text_equal(*words, "-p") || g_str_has_prefix(*words, "--package");
        has_line |= text_equal(*words, "-c");
    }
    return names_package && has_line;
}

static gboolean has_command(const Decision *allowance, char **words)
{
    g_autoptr(json_t) given = json_array();
    for (; *words; words++)
        json_array_append_new(given, json_text(*words));
    for (size_t i = 0; i < json_array_size(allowance->commands); i++)
        if (json_equal(json_array_get(allowance->commands, i), given))
            return TRUE;
    return FALSE;
}

static gboolean runs_only_packages(const Launch *launch, char **words)
{
    g_autofree char *first = word_program(words[0]);
    gboolean is_wrapped =
        text_equal(first, "cmd") && words[1] && words[2] && g_ascii_strcasecmp(words[1], "/c") == 0;
    for (char **word = words; is_wrapped && *word; word++)
        if (strpbrk(*word, "&|<>"))
            return FALSE;
    g_autofree char *program = word_program(words[is_wrapped ? 2 : 0]);
    return word_is_in(program, LAUNCHERS) && launch_runs_only_packages(launch);
}

/* An allowance that names its commands covers no other. */
static gboolean is_started_plainly(const Use *use, const Decision *allowance)
{
    g_auto(GStrv) all = server_words(use->pin->config);
    char **words = guarded_command(all);
    if (!*words)
        return use->configured->commands->len == 0;
    if (use->configured->commands->len > 1 || is_steered(use->configured->launch, words))
        return FALSE;
    return json_array_size(allowance->commands) > 0
               ? has_command(allowance, words) || has_command(allowance, all)
               : runs_only_packages(use->configured->launch, words);
}

/* A skill's digest covers the files of its own folder. */
static gboolean runs_own_code(const Use *use)
{
    const Pin *pin = use->pin;
    GTreeNode *file = g_tree_node_first(pin->files);
    while (file && use->kind == ITEM_SKILL && *(const char *)g_tree_node_key(file) != '/')
        file = g_tree_node_next(file);
    return file || g_tree_nnodes(pin->folders) > 0 || json_object_size(pin->inputs) > 0;
}

static gboolean covers_any_version(const Decision *allowance)
{
    for (guint i = 0; i < allowance->scopes->len; i++) {
        const char *versions = g_array_index(allowance->scopes, Naming, i).versions;
        if (versions && !text_equal(versions, "*"))
            return FALSE;
    }
    return TRUE;
}

static const Decision *allowance_of(const Gate *gate, const Use *use, const Target *target)
{
    g_autoptr(GArray) reasons = target_reasons(gate, use, target);
    const Decision *found = NULL;
    for (guint i = 0; i < reasons->len; i++)
        if (g_array_index(reasons, Reason, i).why == WHY_ALLOWED)
            found = g_array_index(reasons, Reason, i).decision;
    return found && reasons_verdict(reasons) == POLICY_ALLOW ? found : NULL;
}

const Decision *use_allowance(const Gate *gate, const Use *use)
{
    const Target *own = use_own_target(use);
    /* A marketplace is known only by its source. */
    if (!own && use->kind == ITEM_PLUGIN && use->targets->len == 1 && use->runs_unseen)
        own = use->targets->pdata[0];
    if (!own || decision_book_all(facts_decisions(gate->facts))->len == 0 || runs_own_code(use))
        return NULL;
    const Decision *allowance = allowance_of(gate, use, own);
    if (!allowance || use->kind == ITEM_SKILL)
        return allowance;
    gboolean is_open_ended = covers_any_version(allowance);
    for (guint i = 0; i < use->targets->len; i++) {
        const Target *target = use->targets->pdata[i];
        gboolean runs =
            target->role == TARGET_PART || (target->role == TARGET_OWN && target != own);
        const Decision *other = runs ? allowance_of(gate, use, target) : NULL;
        if (runs && !other)
            return NULL;
        is_open_ended &= !other || covers_any_version(other);
    }
    if (use->is_floating && !is_open_ended)
        return NULL;
    gboolean is_plain = use->kind == ITEM_SERVER
                            ? is_started_plainly(use, allowance)
                            : use->kind == ITEM_PACKAGE ||
                                  (use->kind == ITEM_PLUGIN && use->configured->commands->len == 0);
    return is_plain ? allowance : NULL;
}
