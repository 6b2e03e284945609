#include "app/reviews/redact.h"

#include <string.h>

enum {
    SHORTEST_SECRET = 8
};

void redact_secrets(json_t *value, const json_t *secrets)
{
    for (size_t i = 0; json_is_string(value) && i < json_array_size(secrets); i++) {
        const char *secret = json_string_value(json_array_get(secrets, i));
        if (strlen(secret) < SHORTEST_SECRET || !strstr(json_string_value(value), secret))
            continue;
        g_autoptr(GString) text = g_string_new(json_string_value(value));
        g_string_replace(text, secret, "[redacted]", 0);
        json_string_set(value, text->str);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        redact_secrets(json_array_get(value, i), secrets);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        redact_secrets(json_object_iter_value(at), secrets);
}
