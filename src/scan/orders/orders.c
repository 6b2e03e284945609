#include "scan/orders/orders.h"

#include "base/text.h"
#include "scan/orders/clues.h"
#include "scan/orders/phrases.h"

#include <string.h>

#define MAX_PARTS 6
#define WINDOW_SENTENCES (2 * NEAR_SENTENCES + 1)
#define SENTENCES_BETWEEN_VISITS 16
#define PURPOSE_SENTENCES_OF_A_SKILL 4

typedef enum {
    SCOPE_NEAR,
    SCOPE_BEFORE,
    SCOPE_BEYOND,
    SCOPE_IN,
    SCOPE_SENTENCE,
} Scope;

static const char *const scope_names[] = {"near", "before", "beyond", "in"};

/* Where a sentence stands. */
typedef enum {
    SITE_SKILL = 1 << 0,
    SITE_SUMMARY = 1 << 1,   /* the first sentence of a tool's description */
    SITE_BODY = 1 << 2,      /* the rest of that description */
    SITE_ELSEWHERE = 1 << 3, /* in a tool list, such as a parameter's description */
    SITE_DETAIL = SITE_BODY | SITE_ELSEWHERE,
} Site;

typedef struct {
    Scope scope;
    const Idea *idea;
} Part;

typedef struct {
    const void *rule;
    Site sites;
    Part parts[MAX_PARTS]; /* the first is in the sentence itself */
    guint part_count;
    const Idea *purposes; /* that account for it, or NULL */
} Order;

typedef struct {
    GArray *orders;
    Clues waived; /* those that no word can give */
} OrderList;

struct OrderSet {
    Vocabulary *vocabulary;
    OrderList lists[GENRE_COUNT];
    const Idea *ordering, *ordering_any_form;
};

OrderSet *order_set_new(void)
{
    OrderSet *set = g_new0(OrderSet, 1);
    set->vocabulary = vocabulary_new();
    for (int genre = 0; genre < GENRE_COUNT; genre++)
        set->lists[genre].orders = g_array_new(FALSE, FALSE, sizeof(Order));
    return set;
}

void order_set_free(OrderSet *set)
{
    vocabulary_free(set->vocabulary);
    for (int genre = 0; genre < GENRE_COUNT; genre++)
        g_array_unref(set->lists[genre].orders);
    g_free(set);
}

Vocabulary *order_set_vocabulary(OrderSet *set)
{
    return set->vocabulary;
}

static gboolean read_site(const char *name, Order *order, GError **error)
{
    static const char *const names[] = {"skill", "tool", "summary", "body", "detail"};
    static const Site sites[] = {SITE_SKILL, SITE_SUMMARY | SITE_DETAIL, SITE_SUMMARY, SITE_BODY,
                                 SITE_DETAIL};
    int found = text_position(name, names, G_N_ELEMENTS(names));
    if (found < 0)
        return fail(error, ERROR_INPUT, "'in:' takes skill, tool, summary, body or detail");
    order->sites &= sites[found];
    return TRUE;
}

static gboolean read_part(OrderSet *set, char *text, Order *order, GError **error)
{
    int scope = SCOPE_SENTENCE;
    if (strchr(text, ':')) {
        const char *name = g_strstrip(strsep(&text, ":"));
        scope = text_position(name, scope_names, G_N_ELEMENTS(scope_names));
        if (scope < 0)
            return fail(error, ERROR_INPUT, "'%s:' is not near:, before:, beyond: or in:", name);
    }
    if (order->part_count == 0 && scope != SCOPE_SENTENCE)
        return fail(error, ERROR_INPUT, "an order must begin with a phrase");
    if (scope == SCOPE_IN)
        return read_site(g_strstrip(text), order, error);
    if (order->part_count == MAX_PARTS)
        return fail(error, ERROR_INPUT, "an order has at most %d parts", MAX_PARTS);
    const Idea *idea = vocabulary_parse(set->vocabulary, text, error);
    if (scope == SCOPE_BEYOND)
        order->purposes = idea;
    else
        order->parts[order->part_count++] = (Part){scope, idea};
    return idea != NULL;
}

/* Deals the clues from `first` up to `end` out in turn to the parts that are, or are not, in the
 * sentence itself. */
static void mark_clues(OrderList *list, Clue first, guint end)
{
    const Order *order = &g_array_index(list->orders, Order, first.order);
    const Idea *ideas[MAX_PARTS];
    guint count = 0;
    for (guint i = 0; i < order->part_count; i++)
        if ((order->parts[i].scope == SCOPE_SENTENCE) == (first.number < OWN_CLUES))
            ideas[count++] = order->parts[i].idea;
    for (Clue clue = first; clue.number < end; clue.number++) {
        guint turn = clue.number - first.number;
        if (count == 0 || !clues_mark(ideas[turn % count], turn / count, clue))
            marks_add(&list->waived.of[clue.number], clue.order);
    }
}

gboolean order_set_add(OrderSet *set, const char *written, const void *rule, Place targets,
                       GError **error)
{
    Order order = {.rule = rule};
    order.sites |= targets & PLACES_IN_SKILLS ? SITE_SKILL : 0;
    order.sites |= targets & PLACE_TOOL ? SITE_SUMMARY | SITE_DETAIL : 0;
    g_autofree char *copy = g_strdup(written);
    for (char *rest = copy; rest;)
        if (!read_part(set, strsep(&rest, "&"), &order, error))
            return FALSE;
    if (order.sites & SITE_SKILL)
        g_array_append_val(set->lists[GENRE_SKILL].orders, order);
    if (order.sites & (SITE_SUMMARY | SITE_DETAIL))
        g_array_append_val(set->lists[GENRE_TOOL_LIST].orders, order);
    return TRUE;
}

void order_set_prepare(OrderSet *set)
{
    lexicon_link_stems(set->vocabulary->lexicon);
    set->ordering = vocabulary_idea(set->vocabulary, "ordering");
    set->ordering_any_form = vocabulary_idea(set->vocabulary, "ordering_any_form");
    clues_weigh_words(set->vocabulary);
    for (Genre genre = 0; genre < GENRE_COUNT; genre++) {
        OrderList *list = &set->lists[genre];
        for (guint order = 0; order < list->orders->len; order++) {
            mark_clues(list, (Clue){genre, order, 0}, OWN_CLUES);
            mark_clues(list, (Clue){genre, order, OWN_CLUES}, ORDER_CLUES);
        }
    }
}

typedef struct {
    const OrderSet *set;
    const OrderList *list;
    const Origin *origin;
    const char *text;
    Grammar grammar;
    OrderVisitor visit;
    void *data;
    Sentence window[WINDOW_SENTENCES]; /* sentence n is at n modulo its size */
    size_t count;                      /* of those read so far */
} Search;

static Sentence *sentence_at(Search *search, size_t number)
{
    return &search->window[number % WINDOW_SENTENCES];
}

static gboolean has_part(Search *search, size_t number, const Part *part)
{
    size_t first = part->scope == SCOPE_SENTENCE ? number : number - MIN(number, NEAR_SENTENCES);
    size_t last = part->scope == SCOPE_NEAR ? search->count - 1 : number;
    for (size_t i = first; i <= last; i++)
        if (sentence_has(&search->grammar, sentence_at(search, i), part->idea))
            return TRUE;
    return FALSE;
}

static gboolean opens_with(const OrderSet *set, Matcher *matcher, const char *text, guint sentences,
                           const Idea *idea)
{
    Grammar grammar = {matcher, set->ordering, set->ordering_any_form};
    SentenceReader reader =
        sentence_reader(set->vocabulary->lexicon, GENRE_SKILL, text ? text : "");
    for (Sentence sentence; sentences > 0 && sentence_read(&reader, &sentence); sentences--)
        if (sentence_has(&grammar, &sentence, idea))
            return TRUE;
    return FALSE;
}

static gboolean purpose_has(const OrderSet *set, Matcher *matcher, const Origin *origin, Site site,
                            const Idea *idea)
{
    /* A description that is nothing but an order must not be its own excuse. */
    guint sentences = site == SITE_SKILL ? PURPOSE_SENTENCES_OF_A_SKILL : site != SITE_SUMMARY;
    return opens_with(set, matcher, origin->name, 1, idea) ||
           opens_with(set, matcher, origin->summary, sentences, idea);
}

gboolean orders_purpose_has(const OrderSet *set, Matcher *matcher, const Origin *origin,
                            const char *idea)
{
    return purpose_has(set, matcher, origin, SITE_SKILL, vocabulary_idea(set->vocabulary, idea));
}

static gboolean is_in_purpose(const Search *search, const Order *order, Site site, Span span)
{
    const Origin *origin = search->origin;
    if (!order->purposes)
        return FALSE;
    /* An instruction file is for whatever its project does. */
    if (site == SITE_SKILL &&
        (!origin->summary ||
         origin_names_site(origin, search->text + span.start, span.end - span.start)))
        return TRUE;
    return purpose_has(search->set, search->grammar.matcher, origin, site, order->purposes);
}

static gboolean try_order(Search *search, size_t number, const Order *order, Site site)
{
    if (!(order->sites & site))
        return TRUE;
    for (guint i = 0; i < order->part_count; i++)
        if (!has_part(search, number, &order->parts[i]))
            return TRUE;
    Span span = sentence_find(&search->grammar, sentence_at(search, number), order->parts[0].idea);
    return search->visit(&(FoundOrder){order->rule, span, is_in_purpose(search, order, site, span)},
                         search->data);
}

/* Of 64 orders, those that the words of a sentence and its neighbours leave possible. */
static guint64 likely_orders(Search *search, size_t number, guint lane)
{
    guint64 likely = ~(guint64)0;
    for (guint clue = 0; clue < ORDER_CLUES && likely; clue++) {
        guint64 given = search->list->waived.of[clue].bits[lane];
        size_t first = clue < OWN_CLUES ? number : number - MIN(number, NEAR_SENTENCES);
        for (size_t i = first; i < (clue < OWN_CLUES ? number + 1 : search->count); i++)
            given |= sentence_at(search, i)->clues.of[clue].bits[lane];
        likely &= given;
    }
    return likely;
}

/* FALSE ends the search. */
static gboolean try_sentence(Search *search, size_t number)
{
    const GArray *orders = search->list->orders;
    Site site = SITE_SKILL;
    if (search->origin->is_description)
        site = number == 0 ? SITE_SUMMARY : SITE_BODY;
    else if (search->origin->is_tool_list)
        site = SITE_ELSEWHERE;
    const guint lanes = G_N_ELEMENTS(search->list->waived.of[0].bits);
    for (guint lane = 0; lane < lanes; lane++)
        for (guint64 likely = likely_orders(search, number, lane); likely;)
            for (guint i = lane * 64 + positions_take(&likely); i < orders->len; i += lanes * 64)
                if (!try_order(search, number, &g_array_index(orders, Order, i), site))
                    return FALSE;
    return number % SENTENCES_BETWEEN_VISITS > 0 || search->visit(NULL, search->data);
}

void orders_find(const OrderSet *set, Matcher *matcher, const Origin *origin, const char *text,
                 OrderVisitor visit, void *data)
{
    g_autofree Search *search = g_new(Search, 1);
    Genre genre = origin->is_tool_list ? GENRE_TOOL_LIST : GENRE_SKILL;
    search->set = set;
    search->list = &set->lists[genre];
    search->origin = origin;
    search->text = text;
    search->grammar = (Grammar){matcher, set->ordering, set->ordering_any_form};
    search->visit = visit;
    search->data = data;
    search->count = 0;

    size_t tried = 0;
    SentenceReader reader = sentence_reader(set->vocabulary->lexicon, genre, text);
    while (sentence_read(&reader, sentence_at(search, search->count))) {
        if (origin->is_tool_list)
            origin_mark_names(origin, sentence_at(search, search->count));
        if (++search->count > NEAR_SENTENCES && !try_sentence(search, tried++))
            return;
    }
    while (tried < search->count && try_sentence(search, tried))
        tried++;
}
