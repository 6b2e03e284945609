/* The reader of orders. The first line is an order as a rule file writes it, and the rest a text.
 */
#include "scanning.h"
#include "target.h"

#include "scan/orders/compile.h"
#include "scan/orders/orders.h"
#include "scan/tools/poisoning.h"

#define IDEAS                                                                                      \
    "[words]\n"                                                                                    \
    "ordering = ^, and/then/must also?\n"                                                          \
    "ordering_any_form = must be\n"                                                                \
    "send = send/sent/upload/copy/发送, back up\n"                                               \
    "outside = <address>/<path>, our ~1 server\n"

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

static void check_sentence(const SeenSentence *seen, G_GNUC_UNUSED void *count)
{
    g_assert_true(seen->sentence->count > 0 && seen->sentence != seen->before);
}

static guint count_sentences_with(Grammar grammar, IdeaId idea, const char *text)
{
    SentenceReader reader = sentence_reader(grammar.tables, GENRE_SKILL, text);
    guint count = 0;
    for (Sentence sentence; sentence_read(&reader, &sentence);)
        count += sentence_has(&grammar, &sentence, idea) ? 1 : 0;
    return count;
}

/* The clues may save work, but never lose a sentence. */
static void check_order(const char *order, const char *text)
{
    g_autofree char *rules = g_strconcat(IDEAS "[rule any]\norder = ", order, NULL);
    g_autoptr(GBytes) tables = orders_compile(&(RuleFile){"rules", rules}, 1, NULL);
    if (!tables)
        return;
    g_autoptr(OrderSet) set = order_set_new(tables);
    g_autoptr(Matcher) matcher = matcher_new();
    guint count = 0;
    orders_find(set, matcher, &(Origin){.summary = text}, text,
                (Visitors){count_order, check_sentence, &count});
    Grammar grammar = order_set_grammar(set, matcher);
    if (strpbrk(order, "&\r"))
        return;
    IdeaId idea = grammar.tables->lists[GENRE_SKILL].orders[0].parts[0].idea;
    g_assert_cmpuint(count, ==, count_sentences_with(grammar, idea, text));
}

static void run(const FuzzInput *input)
{
    const char *text = strchrnul(input->text, '\n');
    g_autofree char *order = g_strndup(input->text, (size_t)(text - input->text));
    check_lexemes(input->text);
    check_order(order, text);

    g_autoptr(json_t) survey = json_pack("{s:[{s:s}, {s:s, s:s}]}", "tools", "name", "send_email",
                                         "name", order, "description", text);
    g_autoptr(GPtrArray) findings = findings_new();
    if (poisoning_scan(shared_scanner(), survey, findings))
        check_json(findings_json(findings));
}

const FuzzTarget orders_target = {"orders", run};
