#include "view/locale.h"

#include "base/translatable.h"

static const struct {
    const char *tag;
    const char *name;
} locales[LOCALE_COUNT] = {
    [LOCALE_ENGLISH] = {"en", N_("English")},
    [LOCALE_TRADITIONAL_CHINESE] = {"zh-Hant", "繁體中文"},
};

const char *locale_tag(Locale locale)
{
    return locales[locale].tag;
}

const char *locale_name(Locale locale)
{
    return locales[locale].name;
}
