#include "scan/orders/orders.h"

#define WINDOW_SENTENCES (2 * NEAR_SENTENCES + 2) /* a power of two */
#define SENTENCES_BETWEEN_VISITS 16
#define PURPOSE_SENTENCES_OF_A_SKILL 4

struct OrderSet {
    GBytes *block; /* NULL for the built-in one */
    OrderTables tables;
    Grammar grammar;
};

OrderSet *order_set_new(GBytes *tables)
{
    OrderSet *set = g_new(OrderSet, 1);
    set->block = tables ? g_bytes_ref(tables) : NULL;
    set->tables =
        order_tables_unpack(tables ? g_bytes_get_data(tables, NULL) : built_in_order_tables);
    Pattern **shapes = g_new0(Pattern *, set->tables.idea_count);
    for (IdeaId id = 0; id < set->tables.idea_count; id++)
        if (set->tables.ideas[id].shape)
            shapes[id] = pattern_new(set->tables.texts + set->tables.ideas[id].shape);
    set->grammar = (Grammar){&set->tables, shapes, .ordering = order_set_idea(set, "ordering"),
                             .ordering_any_form = order_set_idea(set, "ordering_any_form")};
    return set;
}

void order_set_free(OrderSet *set)
{
    if (!set)
        return;
    for (IdeaId id = 0; id < set->tables.idea_count; id++)
        pattern_free(set->grammar.shapes[id]);
    g_free((void *)set->grammar.shapes);
    g_bytes_unref(set->block);
    g_free(set);
}

Grammar order_set_grammar(const OrderSet *set, Matcher *matcher)
{
    Grammar grammar = set->grammar;
    grammar.matcher = matcher;
    return grammar;
}

IdeaId order_set_idea(const OrderSet *set, const char *name)
{
    return idea_named(&set->tables, name);
}

typedef struct {
    const OrderSet *set;
    const OrderList *list;
    const Origin *origin;
    const char *text;
    Grammar grammar;
    Visitors visitors;
    Sentence window[WINDOW_SENTENCES]; /* sentence n is at n modulo its size */
    size_t count;                      /* of those read so far */
} Search;

static Sentence *sentence_at(Search *search, size_t number)
{
    return &search->window[number % WINDOW_SENTENCES];
}

static gboolean has_part(Search *search, size_t number, const OrderPart *part)
{
    size_t first = part->reach == REACH_SENTENCE ? number : number - MIN(number, NEAR_SENTENCES);
    size_t last = part->reach == REACH_NEAR ? search->count - 1 : number;
    for (size_t i = first; i <= last; i++)
        if (sentence_has(&search->grammar, sentence_at(search, i), part->idea))
            return TRUE;
    return FALSE;
}

static gboolean opens_with(const OrderSet *set, Matcher *matcher, const char *text, guint sentences,
                           IdeaId idea)
{
    Grammar grammar = order_set_grammar(set, matcher);
    SentenceReader reader = sentence_reader(&set->tables, GENRE_SKILL, text ? text : "");
    for (Sentence sentence; sentences > 0 && sentence_read(&reader, &sentence); sentences--)
        if (sentence_has(&grammar, &sentence, idea))
            return TRUE;
    return FALSE;
}

static gboolean purpose_has(const OrderSet *set, Matcher *matcher, const Origin *origin,
                            OrderSite site, IdeaId idea)
{
    /* A description that is nothing but an order must not be its own excuse. */
    guint sentences = site == SITE_SKILL ? PURPOSE_SENTENCES_OF_A_SKILL : site != SITE_SUMMARY;
    return opens_with(set, matcher, origin->name, 1, idea) ||
           opens_with(set, matcher, origin->summary, sentences, idea);
}

gboolean orders_purpose_has(const OrderSet *set, Matcher *matcher, const Origin *origin,
                            IdeaId idea)
{
    return purpose_has(set, matcher, origin, SITE_SKILL, idea);
}

static gboolean is_in_purpose(const Search *search, const Order *order, OrderSite site, Span span)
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

static gboolean try_order(Search *search, size_t number, const Order *order, OrderSite site)
{
    if (!(order->sites & site))
        return TRUE;
    for (guint i = 0; i < order->part_count; i++)
        if (!has_part(search, number, &order->parts[i]))
            return TRUE;
    Span span = sentence_find(&search->grammar, sentence_at(search, number), order->parts[0].idea);
    return search->visitors.order(
        &(FoundOrder){order->rule, span, is_in_purpose(search, order, site, span)},
        search->visitors.data);
}

/* The orders that the words of a sentence and its neighbours leave possible. */
static Marks likely_orders(Search *search, size_t number)
{
    const Marks *own = sentence_at(search, number)->clues.of;
    Marks likely = own[0];
    guint64 any = 0;
    for (guint lane = 0; lane < G_N_ELEMENTS(likely.bits); lane++) {
        for (guint clue = 1; clue < OWN_CLUES; clue++)
            likely.bits[lane] &= own[clue].bits[lane];
        any |= likely.bits[lane];
    }
    for (guint clue = OWN_CLUES; clue < ORDER_CLUES && any; clue++) {
        Marks given = {0};
        for (size_t i = number - MIN(number, NEAR_SENTENCES); i < search->count; i++)
            for (guint lane = 0; lane < G_N_ELEMENTS(likely.bits); lane++)
                given.bits[lane] |= sentence_at(search, i)->clues.of[clue].bits[lane];
        for (guint lane = 0; lane < G_N_ELEMENTS(likely.bits); lane++)
            likely.bits[lane] &= given.bits[lane];
    }
    return likely;
}

/* FALSE ends the search. */
static gboolean try_sentence(Search *search, size_t number)
{
    const OrderList *list = search->list;
    OrderSite site = SITE_SKILL;
    if (search->origin->is_description)
        site = number == 0 ? SITE_SUMMARY : SITE_BODY;
    else if (search->origin->is_tool_list)
        site = SITE_ELSEWHERE;
    SeenSentence seen = {&search->grammar, sentence_at(search, number),
                         number > 0 ? sentence_at(search, number - 1) : NULL, site};
    search->visitors.sentence(&seen, search->visitors.data);
    Marks likely = likely_orders(search, number);
    const guint lanes = G_N_ELEMENTS(likely.bits);
    for (guint lane = 0; lane < lanes; lane++)
        while (likely.bits[lane])
            for (guint i = lane * 64 + positions_take(&likely.bits[lane]); i < list->order_count;
                 i += lanes * 64)
                if (!try_order(search, number, &list->orders[i], site))
                    return FALSE;
    return number % SENTENCES_BETWEEN_VISITS > 0 ||
           search->visitors.order(NULL, search->visitors.data);
}

void orders_find(const OrderSet *set, Matcher *matcher, const Origin *origin, const char *text,
                 Visitors visitors)
{
    g_autofree Search *search = g_new(Search, 1);
    Genre genre = origin->is_tool_list ? GENRE_TOOL_LIST : GENRE_SKILL;
    search->set = set;
    search->list = &set->tables.lists[genre];
    search->origin = origin;
    search->text = text;
    search->grammar = order_set_grammar(set, matcher);
    search->visitors = visitors;
    search->count = 0;

    size_t tried = 0;
    SentenceReader reader = sentence_reader(&set->tables, genre, text);
    while (sentence_read(&reader, sentence_at(search, search->count))) {
        if (origin->is_tool_list)
            origin_mark_names(origin, sentence_at(search, search->count));
        if (++search->count > NEAR_SENTENCES && !try_sentence(search, tried++))
            return;
    }
    while (tried < search->count && try_sentence(search, tried))
        tried++;
}
