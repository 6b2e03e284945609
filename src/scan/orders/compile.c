#include "scan/orders/compile.h"

#include "base/text.h"
#include "scan/orders/clues.h"

#include <string.h>

typedef struct {
    Vocabulary *vocabulary;
    GHashTable *terms;
    const char *origin;
    guint rules; /* so far */
} Compiling;

static gboolean read_site(const char *name, Order *order, GError **error)
{
    static const char *const names[] = {"skill", "tool", "summary", "body", "detail"};
    static const OrderSite sites[] = {SITE_SKILL, SITE_SUMMARY | SITE_DETAIL, SITE_SUMMARY,
                                      SITE_BODY, SITE_DETAIL};
    int found = text_position(name, names, G_N_ELEMENTS(names));
    if (found < 0)
        return fail(error, ERROR_INPUT, "'in:' takes skill, tool, summary, body or detail");
    order->sites &= sites[found];
    return TRUE;
}

static gboolean read_part(Vocabulary *vocabulary, char *text, Order *order, GError **error)
{
    static const char *const labels[] = {"near", "before", "beyond", "in", NULL};
    const char *label = strchr(text, ':') ? g_strstrip(strsep(&text, ":")) : NULL;
    if (label && !g_strv_contains(labels, label))
        return fail(error, ERROR_INPUT, "'%s:' is not near:, before:, beyond: or in:", label);
    if (label && order->part_count == 0)
        return fail(error, ERROR_INPUT, "an order must begin with a phrase");
    if (text_equal(label, "in"))
        return read_site(g_strstrip(text), order, error);
    if (order->part_count == MAX_ORDER_PARTS)
        return fail(error, ERROR_INPUT, "an order has at most %d parts", MAX_ORDER_PARTS);
    IdeaId idea = vocabulary_parse(vocabulary, text, error);
    Reach reach = text_equal(label, "near") ? REACH_NEAR : REACH_BEFORE;
    if (text_equal(label, "beyond"))
        order->purposes = idea;
    else
        order->parts[order->part_count++] = (OrderPart){label ? reach : REACH_SENTENCE, idea};
    return idea != 0;
}

static gboolean read_order(Compiling *compiling, const char *written, Place targets, GError **error)
{
    Order order = {.rule = compiling->rules};
    order.sites |= targets & PLACES_IN_SKILLS ? SITE_SKILL : 0;
    order.sites |= targets & PLACE_TOOL ? SITE_SUMMARY | SITE_DETAIL : 0;
    g_autofree char *copy = g_strdup(written);
    for (char *rest = copy; rest;)
        if (!read_part(compiling->vocabulary, strsep(&rest, "&"), &order, error))
            return FALSE;
    GArray **lists = compiling->vocabulary->arrays + TABLE_ORDERS;
    if (order.sites & SITE_SKILL)
        g_array_append_val(lists[GENRE_SKILL], order);
    if (order.sites & (SITE_SUMMARY | SITE_DETAIL))
        g_array_append_val(lists[GENRE_TOOL_LIST], order);
    return TRUE;
}

static gboolean read_field(Compiling *compiling, const Section *section, const Field *field,
                           Place targets, GError **error)
{
    Vocabulary *vocabulary = compiling->vocabulary;
    const char *value = field->value->str;
    gboolean is_read = TRUE;
    if (text_equal(section->kind, "words")) {
        is_read = vocabulary_define(vocabulary, field->key, value, NULL, error);
    } else if (text_equal(section->kind, "translations")) {
        is_read = vocabulary_translate(vocabulary, field->key, value, error);
    } else if (text_equal(section->kind, "shapes")) {
        g_autofree char *shape = terms_expand(compiling->terms, field, compiling->origin, error);
        if (!shape)
            return FALSE;
        /* The heading's name is the step that a word must match before a shape is tried on it. */
        is_read = vocabulary_define(vocabulary, field->key, section->name, shape, error);
    } else if (text_equal(section->kind, "rule") && text_equal(field->key, "order")) {
        is_read = read_order(compiling, value, targets, error);
    }
    if (!is_read)
        g_prefix_error(error, "%s:%u: ", compiling->origin, field->line);
    return is_read;
}

static gboolean read_section(Compiling *compiling, const Section *section, GError **error)
{
    if (text_equal(section->kind, "terms"))
        return terms_define(compiling->terms, section, compiling->origin, error);
    gboolean is_rule = text_equal(section->kind, "rule");
    Place targets = 0;
    if (is_rule && !targets_read(section, compiling->origin, &targets, error))
        return FALSE;
    for (guint i = 0; i < section->fields->len; i++)
        if (!read_field(compiling, section, section->fields->pdata[i], targets, error))
            return FALSE;
    compiling->rules += is_rule ? 1 : 0;
    return TRUE;
}

GBytes *orders_compile(const RuleFile *files, guint count, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new();
    g_autoptr(GHashTable) terms = terms_new();
    Compiling compiling = {vocabulary, terms};
    for (const RuleFile *file = files; file < files + count; file++) {
        g_autoptr(GPtrArray) sections = sections_parse(file->text, file->path, error);
        if (!sections)
            return NULL;
        compiling.origin = file->path;
        for (guint i = 0; i < sections->len; i++)
            if (!read_section(&compiling, sections->pdata[i], error))
                return NULL;
    }
    vocabulary_link_stems(vocabulary);
    clues_choose(vocabulary);
    return order_tables_pack(vocabulary->arrays);
}
