#include "sandbox/parsers/page.h"

#include "formats/html/page_text.h"
#include "rules/battery/auth_method.h"
#include "rules/battery/price.h"
#include "sandbox/values.h"

#define MAX_FACTS_BYTES 1024

static GVariant *answer_each(GVariant *request, size_t place, Wording *wording,
                             gboolean (*holds)(Wording *, const char *))
{
    g_autoptr(GVariant) list = g_variant_get_child_value(request, place);
    size_t count;
    g_autofree const char **texts = g_variant_get_strv(list, &count);
    g_autofree guint8 *answers = g_malloc(count + 1);
    for (size_t i = 0; i < count; i++)
        answers[i] = holds(wording, texts[i]) ? 1 : 0;
    return variant_of_bytes(answers, count);
}

static GVariant *run(GVariant *request, ChildMemory *memory G_GNUC_UNUSED)
{
    g_autoptr(GBytes) body = variant_bytes_at(request, 0);
    g_autofree char *type = NULL;
    gboolean wants_price;
    g_variant_get(request, "(@aymsb@as@as)", NULL, &type, &wants_price, NULL, NULL);
    g_autoptr(PageText) page =
        page_text_read(g_bytes_get_data(body, NULL), g_bytes_get_size(body), type);
    g_autofree char *price = wants_price ? price_find(page->text) : NULL;
    g_autofree char *text = wants_price ? g_strdup("") : page_text_joined(page);
    g_autoptr(Wording) wording = wording_new(text);
    return g_variant_new("(@ay@aymsbb)", answer_each(request, 3, wording, wording_supports),
                         answer_each(request, 4, wording, auth_method_is_named), price,
                         page->is_script_shell, page->is_binary);
}

const Parser page_parser = {"page", "(aymsbasas)", "(ayaymsbb)", MAX_FACTS_BYTES, run};

static GVariant *variant_of_texts(const json_t *list)
{
    GVariantBuilder texts;
    g_variant_builder_init(&texts, G_VARIANT_TYPE_STRING_ARRAY);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        g_variant_builder_add_value(&texts, g_variant_new_string(text ? text : ""));
    }
    return g_variant_builder_end(&texts);
}

SandboxRequest page_request(const NetResponse *response, const PageQuestions *questions)
{
    return (SandboxRequest){
        &page_parser,
        g_variant_new("(@aymsb@as@as)", variant_of_bytes(response->body->str, response->body->len),
                      net_response_header(response, "content-type"), questions->wants_price,
                      variant_of_texts(questions->capabilities),
                      variant_of_texts(questions->auth_methods))};
}

/* NULL unless there is one answer for each. */
static json_t *texts_answered(const json_t *asked, GVariant *reply, size_t place, guint8 wanted)
{
    g_autoptr(GBytes) bytes = variant_bytes_at(reply, place);
    size_t count;
    const guint8 *answers = g_bytes_get_data(bytes, &count);
    if (count != json_array_size(asked))
        return NULL;
    json_t *texts = json_array();
    for (size_t i = 0; i < count; i++)
        if (answers[i] == wanted && json_is_string(json_array_get(asked, i)))
            json_array_append(texts, json_array_get(asked, i));
    return texts;
}

PageFacts *page_facts_of_reply(GVariant *reply, const PageQuestions *questions, GError **error)
{
    g_autoptr(PageFacts) facts = g_new0(PageFacts, 1);
    g_variant_get(reply, "(@ay@aymsbb)", NULL, NULL, &facts->price, &facts->is_script_shell,
                  &facts->is_binary);
    facts->missing_capabilities = texts_answered(questions->capabilities, reply, 0, FALSE);
    facts->named_methods = texts_answered(questions->auth_methods, reply, 1, TRUE);
    return facts->missing_capabilities && facts->named_methods
               ? g_steal_pointer(&facts)
               : sandbox_refuse_reply(&page_parser, error);
}

void page_facts_free(PageFacts *facts)
{
    g_free(facts->price);
    json_decref(facts->missing_capabilities);
    json_decref(facts->named_methods);
    g_free(facts);
}
