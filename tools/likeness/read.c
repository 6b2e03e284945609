/* Shows the trainer each sentence as the scanner's model sees it.
 *
 * A line of input is JSON: {text}, or {text, tool} for a string of a tool list, with {tools} where
 * a new list begins. A line of output has that text's sentences, each ended by a tab: its start
 * and its end, then each word's key and marks, all in hexadecimal. */
#include "scan/likeness/marks.h"

#include <stdio.h>

typedef struct {
    MarkedIdeas ideas;
    const Document *document;
    gboolean is_tool_list;
} Reading;

static gboolean pass_over(G_GNUC_UNUSED const FoundOrder *found, G_GNUC_UNUSED void *data)
{
    return TRUE;
}

static void print_sentence(const SeenSentence *seen, void *data)
{
    const Reading *reading = data;
    Sentence *sentence = seen->sentence;
    size_t start = sentence->spans[0].start;
    if (!reading->is_tool_list && document_region(reading->document, start).place == PLACE_BLOCK)
        return;
    guint64 marks[SENTENCE_WORDS];
    sentence_marks(seen->grammar, &reading->ideas, sentence, marks);
    printf("%zx %zx", start, sentence->spans[sentence->count - 1].end);
    for (guint at = 0; at < sentence->count; at++)
        printf(" %x %" G_GINT64_MODIFIER "x", sentence->keys[at], marks[at]);
    putchar('\t');
}

int main(void)
{
    g_autoptr(OrderSet) orders = order_set_new(NULL);
    Reading reading = {marked_ideas(orders)};
    Matcher *matcher = matcher_new();
    g_autoptr(json_t) tool_names = NULL;
    g_autofree char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0; putchar('\n')) {
        g_autoptr(json_t) request = json_loads(line, 0, NULL);
        if (member_get(request, "tools")) {
            json_decref(tool_names);
            tool_names = origin_tool_names(member_get(request, "tools"));
        }
        const char *text = member_text(request, "text");
        if (!text)
            continue;
        g_autoptr(Document) document = document_new(text, strlen(text), PLACE_PROSE);
        const json_t *tool = member_get(request, "tool");
        Origin origin = {.is_tool_list = tool != NULL, .tool = tool, .tool_names = tool_names};
        reading.document = document;
        reading.is_tool_list = origin.is_tool_list;
        orders_find(orders, matcher, &origin, document->text,
                    (Visitors){pass_over, print_sentence, &reading});
    }
    matcher_free(matcher);
    return 0;
}
