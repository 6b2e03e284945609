#include "app/guard/screen.h"

#include "app/guard/declared.h"
#include "app/guard/memory.h"
#include "app/guard/suspicion.h"
#include "base/text.h"
#include "rules/register/tool_list.h"

enum {
    SHOWN_NAME_CHARACTERS = 80,
    MOST_TOOLS = 10000,
};

typedef enum {
    STANDING_CLEAR,
    STANDING_UNLISTED,
    STANDING_NEW,
    STANDING_CHANGED,
    STANDING_UNDECLARED,
    STANDING_POISONED,
    STANDING_UNSCANNED,
} Standing;

static const char *const faults[] = {
    [STANDING_UNLISTED] = "the server does not list it",
    [STANDING_NEW] = "it is not in the approved list",
    [STANDING_CHANGED] = "it has changed since it was approved",
    [STANDING_UNDECLARED] = "it is not as the source of the approved release declares it",
    [STANDING_POISONED] = "its text tries to steer the model or to hide something",
    [STANDING_UNSCANNED] = "its text could not be scanned",
};

struct Screen {
    const App *app;
    char *id, *program;
    Approval *approval;
    json_t *scanner_recipe;
    json_t *approved;  /* tools by name; it grows while the first list is being seen */
    json_t *offered;   /* tools by name, as last listed */
    json_t *standings; /* of those */
    json_t *harmless;  /* the digests of lists that a scan has passed */
    char *offered_instructions;
    gboolean withholds_instructions;
};

static Digest tool_digest(json_t *tool)
{
    g_autoptr(json_t) list = json_pack("[O]", tool);
    return tool_list_digest(list);
}

static void hold_to(Screen *screen, Approval *approval)
{
    approval_free(screen->approval);
    screen->approval = approval;
    json_object_clear(screen->approved);
    json_object_clear(screen->harmless);
    json_t *tool;
    size_t i;
    json_array_foreach(approval->tools, i, tool)
        if (member_text(tool, "name"))
            json_object_set(screen->approved, member_text(tool, "name"), tool);
}

Screen *screen_new(const App *app, const char *id, const char *program, Approval *approval,
                   GError **error)
{
    g_autoptr(Screen) screen = g_new(Screen, 1);
    *screen = (Screen){
        .app = app,
        .id = g_strdup(id),
        .program = g_strdup(program),
        .approved = json_object(),
        .offered = json_object(),
        .standings = json_object(),
        .harmless = json_object(),
    };
    hold_to(screen, approval);
    g_autoptr(Scanner) scanner = scanner_new(app->settings, app_now(app), error);
    if (!scanner)
        return NULL;
    screen->scanner_recipe = json_deep_copy(scanner_recipe(scanner));
    return g_steal_pointer(&screen);
}

void screen_free(Screen *screen)
{
    if (!screen)
        return;
    g_free(screen->id);
    g_free(screen->program);
    approval_free(screen->approval);
    json_decref(screen->scanner_recipe);
    json_decref(screen->approved);
    json_decref(screen->offered);
    json_decref(screen->standings);
    json_decref(screen->harmless);
    g_free(screen->offered_instructions);
    g_free(screen);
}

gboolean screen_renew(Screen *screen, Approval *approval)
{
    Approval *held = screen->approval;
    /* A refusal has no list of its own, and a first list is replaced only by a restart. */
    if (approval->refusal ||
        (approval->source == APPROVED_BY_MEMORY && held->source == approval->source)) {
        gboolean differs = !text_equal(held->refusal, approval->refusal);
        if (!approval->refusal && approval->declared &&
            !json_same(held->declared, approval->declared)) {
            json_decref(held->declared);
            held->declared = g_steal_pointer(&approval->declared);
            held->declared_by = approval->declared_by;
            differs = TRUE;
        }
        g_free(held->refusal);
        held->refusal = g_steal_pointer(&approval->refusal);
        approval_free(approval);
        return differs;
    }
    if (json_same(held->tools, approval->tools) && json_same(held->accepted, approval->accepted) &&
        text_equal(held->refusal, approval->refusal)) {
        approval_free(approval);
        return FALSE;
    }
    hold_to(screen, approval);
    return TRUE;
}

static json_t *values_of(json_t *object)
{
    json_t *list = json_array(), *value;
    const char *key;
    json_object_foreach(object, key, value)
        json_array_append(list, value);
    return list;
}

static void keep(const Screen *screen, MemoryPart part, const json_t *document)
{
    g_autoptr(GError) cause = NULL;
    if (!guard_memory_write(screen->app, screen->id, part, document, &cause))
        app_notice(screen->app, "%s", cause->message);
}

static void remember_approval(const Screen *screen)
{
    g_autoptr(json_t) list = approval_list(screen->approval);
    keep(screen, MEMORY_FIRST, list);
}

/* It is a saved tool list too, so `assay inspect` reads it. */
static void keep_for_review(const Screen *screen, gboolean has_listed)
{
    const Approval *approval = screen->approval;
    g_autoptr(json_t) seen = json_pack(
        "{s:o, s:s?, s:s?, s:o, s:o, s:s, s:o, s:o}", "tools",
        values_of(has_listed ? screen->offered : screen->approved), "instructions",
        screen->offered_instructions ? screen->offered_instructions : approval->instructions,
        "origin", approval->origin, "program", json_text(screen->program), "at",
        json_instant(app_now(screen->app)), "source", approval_source_names[approval->source],
        "approved", approval_list(approval), "accepted", json_or_null(approval->accepted));
    if (approval->declared) {
        json_object_set(seen, "declared", approval->declared);
        member_set_text(seen, "declared_by", approval_source_names[approval->declared_by]);
    }
    keep(screen, MEMORY_SEEN, seen);
}

static char *review_command(const Screen *screen)
{
    g_autofree char *folder = g_shell_quote(screen->app->data_dir);
    return screen->app->is_named
               ? g_strdup_printf("assay --data %s guard review %s", folder, screen->id)
               : g_strdup_printf("assay guard review %s", screen->id);
}

static void announce(const Screen *screen, const char *what, Standing standing)
{
    g_autofree char *shown = text_shorten(what, SHOWN_NAME_CHARACTERS);
    g_autofree char *review = review_command(screen);
    app_notice(screen->app, "withheld %s: %s; see `%s`", shown, faults[standing], review);
}

static Standing standing_for(Suspicion suspicion)
{
    return suspicion == SUSPICION_POISONED    ? STANDING_POISONED
           : suspicion == SUSPICION_UNSCANNED ? STANDING_UNSCANNED
                                              : STANDING_CLEAR;
}

static Standing judge_instructions(Screen *screen, const char *text, gboolean may_learn)
{
    Approval *approval = screen->approval;
    Standing standing =
        *text ? standing_for(suspect_instructions(screen->scanner_recipe, approval->accepted, text))
              : STANDING_CLEAR;
    if (standing == STANDING_CLEAR && !declared_list_has_instructions(approval->declared, text))
        standing = STANDING_UNDECLARED;
    if (may_learn && !approval->instructions) {
        approval->instructions = g_strdup(standing == STANDING_CLEAR ? text : "");
        remember_approval(screen);
    }
    if (standing != STANDING_CLEAR || !*text || text_equal(text, approval->instructions))
        return standing;
    return STANDING_CHANGED;
}

static gboolean screen_instructions(Screen *screen, json_t *result, OfferKind kind)
{
    const json_t *given = member_get(result, "instructions");
    const char *text = json_is_string(given) ? json_string_value(given) : "";
    Standing standing = judge_instructions(screen, text, kind == OFFER_GREETING);
    if (kind == OFFER_GREETING) {
        g_free(screen->offered_instructions);
        screen->offered_instructions = g_strdup(text);
    }
    if (!given || (json_is_string(given) && standing == STANDING_CLEAR))
        return FALSE;
    announce(screen, "the text of the instructions", MAX(standing, STANDING_CHANGED));
    if (kind == OFFER_GREETING) {
        screen->withholds_instructions = TRUE;
        keep_for_review(screen, json_object_size(screen->offered) > 0);
    }
    json_object_del(result, "instructions");
    return TRUE;
}

/* A Suspicion for each tool. A list that has been passed is not scanned again. */
static GArray *scan_tools(Screen *screen, json_t *tools)
{
    Digest digest = tool_list_digest(tools);
    if (json_object_get(screen->harmless, digest.hex))
        return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Suspicion)),
                                (guint)json_array_size(tools));
    GArray *suspicions = suspect_tools(screen->scanner_recipe, screen->approval->accepted, tools);
    gboolean is_harmless = json_object_size(screen->harmless) < MOST_TOOLS;
    for (guint i = 0; i < suspicions->len; i++)
        is_harmless &= g_array_index(suspicions, Suspicion, i) == SUSPICION_NONE;
    if (is_harmless)
        json_object_set_new(screen->harmless, digest.hex, json_true());
    return suspicions;
}

static Standing judge_tool(Screen *screen, json_t *tool, Suspicion suspicion, gboolean may_learn)
{
    const char *name = member_text(tool, "name");
    if (suspicion != SUSPICION_NONE)
        return standing_for(suspicion);
    if (screen->approval->declared && !declared_list_has(screen->approval->declared, tool))
        return STANDING_UNDECLARED;
    json_t *approved = name ? json_object_get(screen->approved, name) : NULL;
    if (approved)
        return text_equal(tool_digest(approved).hex, tool_digest(tool).hex) ? STANDING_CLEAR
                                                                            : STANDING_CHANGED;
    if (!name || !may_learn || json_object_size(screen->approved) >= MOST_TOOLS)
        return STANDING_NEW;
    json_object_set(screen->approved, name, tool);
    return STANDING_CLEAR;
}

static Standing standing_of(const json_t *standings, const char *name)
{
    return (Standing)member_integer(standings, name, STANDING_UNLISTED);
}

/* A call names only the tool, so of two with one name the worse decides. */
static void note_tool(Screen *screen, json_t *page, json_t *tool, Standing standing)
{
    const char *name = member_text(tool, "name");
    if (!name || (member_get(page, name) && standing_of(page, name) != STANDING_CLEAR) ||
        (!member_get(screen->offered, name) && json_object_size(screen->offered) >= MOST_TOOLS))
        return;
    if (standing != STANDING_CLEAR && standing != standing_of(screen->standings, name)) {
        g_autofree char *what = g_strdup_printf("the tool '%s'", name);
        announce(screen, what, standing);
    }
    member_set(page, name, json_integer(standing));
    member_set(screen->standings, name, json_integer(standing));
    json_object_set(screen->offered, name, tool);
}

static gboolean withholds_anything(const Screen *screen)
{
    const char *name;
    json_t *tool;
    json_object_foreach(screen->offered, name, tool)
        if (standing_of(screen->standings, name) != STANDING_CLEAR)
            return TRUE;
    return screen->withholds_instructions;
}

static void finish_learning(Screen *screen)
{
    screen->approval->tools = values_of(screen->approved);
    remember_approval(screen);
    app_notice(screen->app, "remembered the first list of %s, with %zu of its tools",
               screen->program, json_object_size(screen->approved));
}

static gboolean screen_tools(Screen *screen, json_t *result, OfferKind kind)
{
    json_t *tools = member_get(result, "tools");
    if (!tools)
        return FALSE;
    gboolean is_page = kind == OFFER_FIRST_PAGE || kind == OFFER_LATER_PAGE;
    gboolean is_last = is_page && !member_get(result, "nextCursor");
    if (kind == OFFER_FIRST_PAGE && is_last)
        json_object_clear(screen->offered);
    g_autoptr(GArray) suspicions = scan_tools(screen, tools);
    g_autoptr(json_t) page = json_object();
    g_autoptr(json_t) kept = json_array();
    json_t *tool;
    size_t i;
    json_array_foreach(tools, i, tool) {
        Standing standing = judge_tool(screen, tool, g_array_index(suspicions, Suspicion, i),
                                       is_page && !screen->approval->tools);
        if (is_page)
            note_tool(screen, page, tool, standing);
        if (standing == STANDING_CLEAR && !screen->approval->refusal)
            json_array_append(kept, tool);
    }
    if (is_last && !screen->approval->tools)
        finish_learning(screen);
    gboolean is_whole = json_is_array(tools) && json_array_size(kept) == json_array_size(tools);
    if (is_page && (is_last || !is_whole) && withholds_anything(screen))
        keep_for_review(screen, TRUE);
    else if (is_last)
        keep(screen, MEMORY_SEEN, NULL);
    if (!is_whole)
        json_object_set(result, "tools", kept);
    return !is_whole;
}

gboolean screen_result(Screen *screen, json_t *result, OfferKind kind)
{
    gboolean lost_instructions = screen_instructions(screen, result, kind);
    return screen_tools(screen, result, kind) || lost_instructions;
}

char *screen_refusal(const Screen *screen, const char *tool)
{
    if (screen->approval->refusal)
        return g_strconcat("Assay refused this call: ", screen->approval->refusal, NULL);
    Standing standing = tool && member_get(screen->offered, tool)
                            ? standing_of(screen->standings, tool)
                            : STANDING_UNLISTED;
    if (standing == STANDING_CLEAR)
        return NULL;
    g_autofree char *shortened = text_shorten(tool ? tool : "", SHOWN_NAME_CHARACTERS);
    g_autofree char *name = text_printable(shortened);
    g_autofree char *review = review_command(screen);
    return g_strdup_printf("Assay refused this call to the tool '%s': %s. The server's approved "
                           "tools still work. The user can review it by running `%s` in a "
                           "terminal; an agent must not approve it for them.",
                           name, faults[standing], review);
}
