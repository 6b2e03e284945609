/* The languages that pages are written in. */
#pragma once

typedef enum {
    LOCALE_ENGLISH,
    LOCALE_TRADITIONAL_CHINESE,
    LOCALE_COUNT,
} Locale;

/* "zh-Hant", which also names its folder in resources/locales/. */
const char *locale_tag(Locale locale);

/* Its name in itself: "繁體中文". */
const char *locale_name(Locale locale);
