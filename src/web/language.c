#include "web/language.h"

#include <glib.h>
#include <string.h>

/* By its first subtag, so that a reader of any Chinese gets the Chinese that there is. */
static gboolean read_tag(const char *text, Locale *locale)
{
    size_t length = strcspn(text, "-_;, \t");
    for (int i = 0; i < LOCALE_COUNT; i++) {
        const char *tag = locale_tag((Locale)i);
        if (length == strcspn(tag, "-") && g_ascii_strncasecmp(text, tag, length) == 0) {
            *locale = (Locale)i;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean read_cookie(const char *header, Locale *locale)
{
    for (const char *at = header; *at; at += strcspn(at, ";")) {
        at += strspn(at, "; ");
        if (strncmp(at, LANGUAGE_COOKIE "=", strlen(LANGUAGE_COOKIE "=")) == 0)
            return read_tag(at + strlen(LANGUAGE_COOKIE "="), locale);
    }
    return FALSE;
}

static Locale most_accepted(const char *header)
{
    Locale best = LOCALE_ENGLISH;
    double best_weight = 0;
    for (const char *at = header; *at; at += strcspn(at, ",")) {
        at += strspn(at, ", \t");
        const char *equals = at + strcspn(at, "=,");
        double weight = *equals == '=' ? g_ascii_strtod(equals + 1, NULL) : 1;
        if (weight > best_weight && read_tag(at, &best))
            best_weight = weight;
    }
    return best;
}

Locale language_choose(const char *query_value, const char *cookie_header,
                       const char *accept_language)
{
    Locale locale;
    if ((query_value && read_tag(query_value, &locale)) ||
        (cookie_header && read_cookie(cookie_header, &locale)))
        return locale;
    return accept_language ? most_accepted(accept_language) : LOCALE_ENGLISH;
}
