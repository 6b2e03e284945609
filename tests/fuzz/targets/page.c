/* Fetched pages: charsets, HTML, entities, prices and wording. */
#include "target.h"

#include "formats/html/page_text.h"
#include "rules/battery/auth_method.h"
#include "rules/battery/price.h"

static void read_as(const FuzzInput *input, const char *content_type)
{
    g_autoptr(PageText) page = page_text_read(input->bytes, input->length, content_type);
    char *text = page_text_joined(page);
    check_text(price_find(text));
    g_autoptr(Wording) wording = wording_new(text);
    wording_supports(wording, page->title);
    wording_has_phrase(wording, page->description);
    auth_method_is_named(wording, "api-key");
    check_text(text);
}

static void run(const FuzzInput *input)
{
    g_autofree char *first_line = g_strndup(input->text, strcspn(input->text, "\n"));
    read_as(input, g_str_has_prefix(first_line, "text/") ? first_line : NULL);
}

const FuzzTarget page_target = {"page", run};
