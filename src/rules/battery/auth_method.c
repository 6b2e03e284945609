#include "rules/battery/auth_method.h"

#include <string.h>

typedef struct {
    const char *const *spellings; /* found within the method, reduced to its letters and digits */
    const char *const *phrases;
    gboolean uses_oauth;
} Family;

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A method that is an everyday word, such as "basic" or "token", needs more than that word. */
static const Family families[] = {
    {LIST("oauth"), LIST("oauth", "oauth2", "oauth2.0", "openid connect", "oidc"), TRUE},
    {LIST("oidc", "openid"), LIST("openid", "oidc", "openidconnect"), TRUE},
    {LIST("key"), LIST("api key", "apikey", "api token", "access key", "secret key", "API密钥",
                       "API 密钥", "API金鑰", "API 金鑰", "APIキー", "API キー")},
    {LIST("jwt"), LIST("jwt", "json web token", "bearer"), TRUE},
    {LIST("bearer", "token"),
     LIST("bearer", "access token", "api token", "auth token", "authentication token", "jwt"),
     TRUE},
    {LIST("basic"),
     LIST("basic auth", "basic authentication", "http basic", "authenticate basic", "basic realm")},
    {LIST("mtls", "mutualtls"), LIST("mtls", "mutual tls", "client certificate")},
    {LIST("sso", "saml"), LIST("sso", "single sign on", "saml")},
};

static const Family *family_of(const char *method)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    for (const char *at = method; *at; at++)
        if (g_ascii_isalnum(*at))
            g_string_append_c(letters, g_ascii_tolower(*at));
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const char *const *spelling = families[i].spellings; *spelling; spelling++)
            if (strstr(letters->str, *spelling))
                return &families[i];
    return NULL;
}

gboolean auth_method_is_named(Wording *wording, const char *method)
{
    const Family *family = family_of(method);
    for (const char *const *phrase = family ? family->phrases : NULL; phrase && *phrase; phrase++)
        if (wording_has_phrase(wording, *phrase))
            return TRUE;
    gboolean is_everyday = g_strv_contains(LIST("basic", "token", "key"), method);
    return !is_everyday && wording_has_phrase(wording, method);
}

gboolean auth_method_uses_oauth(const char *method)
{
    const Family *family = family_of(method);
    return family && family->uses_oauth;
}
