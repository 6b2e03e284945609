#include "formats/sources/values.h"

#include "base/text.h"
#include "record/repo.h"
#include "rules/submissions/domain.h"

#include <math.h>
#include <string.h>

enum {
    MAX_TEXT_CHARACTERS = 200,
    MAX_HOST_BYTES = 253,
    MAX_LIST_ITEMS = 16,
};
#define MAX_EXACT_INTEGER 9007199254740991.0

json_t *value_count(const json_t *given)
{
    double number = json_is_number(given) ? json_number_value(given) : -1;
    gboolean is_count = number >= 0 && number <= MAX_EXACT_INTEGER && floor(number) == number;
    return is_count ? json_integer((json_int_t)number) : NULL;
}

json_t *value_short_text(const char *text)
{
    if (text_is_empty(text))
        return NULL;
    g_autofree char *line = text_printable(text);
    return json_short_text(line, MAX_TEXT_CHARACTERS);
}

json_t *value_repo(const char *address)
{
    g_autofree char *repo = text_is_empty(address) ? NULL : repo_parse(address, NULL);
    return repo ? json_text(repo) : NULL;
}

json_t *value_host(const char *address)
{
    if (text_is_empty(address))
        return NULL;
    g_autofree char *url = g_strconcat(strstr(address, "://") ? "" : "https://", address, NULL);
    g_autofree char *host = text_is_web_url(url) ? domain_of_url(url) : NULL;
    return host && strlen(host) <= MAX_HOST_BYTES ? json_text(host) : NULL;
}

void values_add(json_t *list, json_t *value)
{
    g_autoptr(json_t) owned = value;
    if (owned && json_array_size(list) < MAX_LIST_ITEMS &&
        !json_list_has(list, json_string_value(owned)))
        json_array_append(list, owned);
}
