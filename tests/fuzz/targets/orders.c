/* The reader of orders. The first line is an order as a rule file writes it, and the rest a text.
 */
#include "scanning.h"
#include "target.h"

#include "scan/orders/orders.h"
#include "scan/orders/phrases.h"
#include "scan/tools/poisoning.h"

static const char *const ideas[][2] = {
    {"ordering", "^, and/then/must also?"},
    {"ordering_any_form", "must be"},
    {"send", "send/sent/upload/copy/发送, back up"},
    {"outside", "<address>/<path>, our ~1 server"},
};

static void check_lexemes(const char *text)
{
    Lexer lexer = lexer_for(text);
    size_t end = 0, length = strlen(text);
    for (Lexeme lexeme; lexer_next(&lexer, &lexeme); end = lexeme.span.end) {
        g_assert_true(end <= lexeme.span.start && lexeme.span.start < lexeme.span.end);
        g_assert_true(lexeme.span.end <= length && lexeme.length < LEXEME_BYTES);
        g_assert_true(g_utf8_validate_len(text + lexeme.span.start,
                                          lexeme.span.end - lexeme.span.start, NULL));
    }
}

static gboolean count_order(const FoundOrder *found, void *count)
{
    g_assert_true(!found || found->span.start < found->span.end);
    *(guint *)count += found ? 1 : 0;
    return TRUE;
}

static guint count_sentences_with(const Vocabulary *vocabulary, Matcher *matcher, const Idea *idea,
                                  const char *text)
{
    Grammar grammar = {matcher, vocabulary_idea(vocabulary, "ordering"),
                       vocabulary_idea(vocabulary, "ordering_any_form")};
    SentenceReader reader = sentence_reader(vocabulary->lexicon, GENRE_SKILL, text);
    guint count = 0;
    for (Sentence sentence; sentence_read(&reader, &sentence);)
        count += sentence_has(&grammar, &sentence, idea) ? 1 : 0;
    return count;
}

/* The clues may save work, but never lose a sentence. */
static void check_order(OrderSet *set, const char *order, const char *text)
{
    Vocabulary *vocabulary = order_set_vocabulary(set);
    for (size_t i = 0; i < G_N_ELEMENTS(ideas); i++)
        g_assert_true(vocabulary_define(vocabulary, ideas[i][0], ideas[i][1], NULL, NULL));
    if (!order_set_add(set, order, NULL, PLACE_PROSE, NULL))
        return;
    const Idea *idea = strchr(order, '&') ? NULL : vocabulary_parse(vocabulary, order, NULL);
    order_set_prepare(set);
    g_autoptr(Matcher) matcher = matcher_new();
    guint count = 0;
    orders_find(set, matcher, &(Origin){.summary = text}, text, count_order, &count);
    if (idea)
        g_assert_cmpuint(count, ==, count_sentences_with(vocabulary, matcher, idea, text));
}

static void run(const FuzzInput *input)
{
    const char *text = strchrnul(input->text, '\n');
    g_autofree char *order = g_strndup(input->text, (size_t)(text - input->text));
    check_lexemes(input->text);
    OrderSet *set = order_set_new();
    check_order(set, order, text);
    order_set_free(set);

    g_autoptr(json_t) survey = json_pack("{s:[{s:s}, {s:s, s:s}]}", "tools", "name", "send_email",
                                         "name", order, "description", text);
    g_autoptr(GPtrArray) findings = findings_new();
    if (poisoning_scan(shared_scanner(), survey, findings))
        check_json(findings_json(findings));
}

const FuzzTarget orders_target = {"orders", run};
