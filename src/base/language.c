#include "base/language.h"

#include "base/text.h"

#include <string.h>

/* A title of more Latin words than this is a phrase, and needs translating. */
#define MAX_NAME_WORDS 6

typedef struct {
    const char *tag;
    const char *name;
    GUnicodeScript script;
    const char *aliases; /* folded, each between bars */
    const char *words;   /* the commonest, each between spaces */
} Language;

#define LATIN G_UNICODE_SCRIPT_LATIN
#define CYRILLIC G_UNICODE_SCRIPT_CYRILLIC
#define HAN G_UNICODE_SCRIPT_HAN
#define KANA G_UNICODE_SCRIPT_HIRAGANA

static const Language languages[] = {
    {"en", "English", LATIN, "|eng|英文|英語|",
     " the and of to for with when this that is are from or it in on by use you your an a as "},
    {"zh-Hant", "Traditional Chinese", HAN, "|zh-tw|zh-hk|zh-mo|繁體中文|正體中文|繁中|"},
    {"zh-Hans", "Simplified Chinese", HAN, "|zh-cn|zh-sg|简体中文|簡體中文|"},
    {"zh", "Chinese", HAN, "|中文|"},
    {"ja", "Japanese", KANA, "|日本語|"},
    {"ko", "Korean", G_UNICODE_SCRIPT_HANGUL, "|한국어|"},
    {"de", "German", LATIN, "|deutsch|",
     " der die das und für mit ein eine einen ist von zu den wenn oder nicht aus auf im in "},
    {"es", "Spanish", LATIN, "|español|",
     " el la los las de y para con una un que en por del cuando se es esta al a "},
    {"fr", "French", LATIN, "|français|",
     " le la les de des et pour avec une un que dans du est sur cette quand à ou en "},
    {"id", "Indonesian", LATIN, "", " dan yang untuk dengan ini dari di ke atau saat pada "},
    {"it", "Italian", LATIN, "|italiano|",
     " il la le di e per con una un che del della quando è gli questa dei da in "},
    {"nl", "Dutch", LATIN, "|nederlands|",
     " de het een en van voor met deze wanneer te op dat niet is of in "},
    {"pl", "Polish", LATIN, "|polski|", " i w z na do się jest dla oraz gdy lub nie że "},
    {"pt", "Portuguese", LATIN, "|português|",
     " o os as de e para com uma um que em do da dos quando não é esta a "},
    {"tr", "Turkish", LATIN, "|türkçe|", " ve bir bu için ile veya olarak gibi daha olan "},
    {"vi", "Vietnamese", LATIN, "", " và của các cho khi một để với này là trong được "},
    {"ru", "Russian", CYRILLIC, "|русский|", " и в на для с что это или когда из как не "},
    {"uk", "Ukrainian", CYRILLIC, "|українська|", " і та в на для з що це або коли як не "},
    {"ar", "Arabic", G_UNICODE_SCRIPT_ARABIC, ""},
    {"el", "Greek", G_UNICODE_SCRIPT_GREEK, ""},
    {"he", "Hebrew", G_UNICODE_SCRIPT_HEBREW, ""},
    {"hi", "Hindi", G_UNICODE_SCRIPT_DEVANAGARI, ""},
    {"th", "Thai", G_UNICODE_SCRIPT_THAI, ""},
};

#define LANGUAGE_COUNT G_N_ELEMENTS(languages)

/* What a text is made of. A unit is a word, or a character of a script written without spaces. */
typedef struct {
    size_t units[LANGUAGE_COUNT]; /* in each language's script */
    size_t common_words[LANGUAGE_COUNT];
    size_t latin_words, han, kana;
    size_t traditional_only, simplified_only;
} Profile;

static const Language *find_folded(const char *folded)
{
    g_autofree char *between_bars = g_strconcat("|", folded, "|", NULL);
    for (const Language *language = languages; language < languages + LANGUAGE_COUNT; language++)
        if (!g_ascii_strcasecmp(folded, language->tag) ||
            !g_ascii_strcasecmp(folded, language->name) || strstr(language->aliases, between_bars))
            return language;
    return NULL;
}

static const Language *find(const char *written)
{
    g_autofree char *folded = g_strdelimit(g_strstrip(text_fold(written ? written : "")), "_", '-');
    const Language *language = find_folded(folded);
    while (!language && strchr(folded, '-')) {
        *strrchr(folded, '-') = '\0';
        language = find_folded(folded);
    }
    return language;
}

const char *language_tag(const char *written)
{
    const Language *language = find(written);
    return language ? language->tag : NULL;
}

const char *language_name(const char *tag)
{
    const Language *language = find(tag);
    return language ? language->name : tag;
}

char *language_tags_joined(void)
{
    GString *joined = g_string_new(NULL);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        g_string_append_printf(joined, "%s%s", i ? ", " : "", languages[i].tag);
    return g_string_free(joined, FALSE);
}

static gboolean can_encode(GIConv converter, gunichar character)
{
    char utf8[8];
    g_autofree char *encoded =
        g_convert_with_iconv(utf8, g_unichar_to_utf8(character, utf8), converter, NULL, NULL, NULL);
    return encoded != NULL;
}

/* Big5 holds the traditional characters and GB 2312 the simplified ones, so the two character sets
 * serve as the tables. Without them every character counts as shared. */
static void count_han_forms(Profile *profile, const char *text)
{
    GIConv big5 = g_iconv_open("BIG5", "UTF-8");
    GIConv gb2312 = g_iconv_open("GB2312", "UTF-8");
    gboolean has_big5 = (gintptr)big5 != -1, has_gb2312 = (gintptr)gb2312 != -1;
    for (const char *at = text; has_big5 && has_gb2312 && *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_get_script(character) != HAN)
            continue;
        gboolean traditional = can_encode(big5, character);
        gboolean simplified = can_encode(gb2312, character);
        profile->traditional_only += traditional && !simplified;
        profile->simplified_only += simplified && !traditional;
    }
    if (has_big5)
        g_iconv_close(big5);
    if (has_gb2312)
        g_iconv_close(gb2312);
}

static GUnicodeScript script_of(gunichar character)
{
    if (!g_unichar_isalpha(character))
        return G_UNICODE_SCRIPT_COMMON;
    GUnicodeScript script = g_unichar_get_script(character);
    return script == G_UNICODE_SCRIPT_KATAKANA ? KANA : script;
}

/* Identifiers, paths and addresses are one word each, so that they weigh little. */
static const char *end_of_unit(const char *start, GUnicodeScript script)
{
    const char *at = g_utf8_next_char(start);
    if (script == HAN || script == KANA || script == G_UNICODE_SCRIPT_HANGUL ||
        script == G_UNICODE_SCRIPT_THAI)
        return at;
    for (; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        gboolean joins = strchr("-_./:", *at) && g_ascii_isgraph(at[1]);
        if (!joins && script_of(character) != script && !g_unichar_isdigit(character) &&
            !g_unichar_ismark(character))
            break;
    }
    return at;
}

static void count_unit(Profile *profile, GUnicodeScript script, const char *start, const char *end)
{
    char spaced[32];
    g_snprintf(spaced, sizeof spaced, " %.*s ", (int)MIN(end - start, 24), start);
    profile->latin_words += script == LATIN;
    profile->han += script == HAN;
    profile->kana += script == KANA;
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        if (languages[i].script != script)
            continue;
        profile->units[i]++;
        profile->common_words[i] += languages[i].words && strstr(languages[i].words, spaced);
    }
}

static Profile profile_of(const char *text)
{
    Profile profile = {0};
    g_autofree char *folded = text_fold(text ? text : "");
    for (const char *at = folded; *at;) {
        GUnicodeScript script = script_of(g_utf8_get_char(at));
        gboolean is_letter = script != G_UNICODE_SCRIPT_COMMON;
        const char *end = is_letter ? end_of_unit(at, script) : g_utf8_next_char(at);
        if (is_letter)
            count_unit(&profile, script, at, end);
        at = end;
    }
    if (profile.han > 0)
        count_han_forms(&profile, folded);
    return profile;
}

/* Technical writing in every script borrows Latin words, so they count for two thirds. */
static size_t weight_of(const Profile *profile, size_t index)
{
    GUnicodeScript script = languages[index].script;
    if (script == HAN || script == KANA) {
        gboolean is_japanese = profile->kana * 8 > profile->han;
        return is_japanese == (script == KANA) ? 3 * (profile->han + profile->kana) : 0;
    }
    return profile->units[index] * (script == LATIN ? 2 : 3);
}

/* One stray character in ten is allowed, for names and quotations. */
static gboolean han_form_fits(const Profile *profile, const char *tag)
{
    if (text_equal(tag, "zh-Hant"))
        return profile->simplified_only * 9 <= profile->traditional_only;
    if (text_equal(tag, "zh-Hans"))
        return profile->traditional_only * 9 <= profile->simplified_only;
    return TRUE;
}

static gboolean words_fit(const Profile *profile, size_t index)
{
    /* One short word can be an accident, except that English must not pass for its neighbours. */
    size_t margin = index == 0 || languages[index].script != LATIN ? 1 : 0;
    for (size_t other = 0; other < LANGUAGE_COUNT; other++)
        if (languages[other].script == languages[index].script &&
            profile->common_words[other] > profile->common_words[index] + margin)
            return FALSE;
    return margin > 0 || profile->common_words[index] > 0;
}

static gboolean profile_fits(const Profile *profile, size_t index)
{
    size_t weight = weight_of(profile, index);
    for (size_t other = 0; other < LANGUAGE_COUNT; other++)
        if (weight_of(profile, other) > weight)
            return FALSE;
    return weight > 0 && han_form_fits(profile, languages[index].tag) && words_fit(profile, index);
}

gboolean language_fits(const char *tag, const char *text)
{
    const Language *language = find(tag);
    Profile profile = profile_of(text);
    return language && profile_fits(&profile, (size_t)(language - languages));
}

gboolean language_fits_title(const char *tag, const char *title)
{
    const Language *language = find(tag);
    if (!language || text_is_empty(title))
        return FALSE;
    size_t index = (size_t)(language - languages);
    Profile profile = profile_of(title);
    if (profile_fits(&profile, index))
        return TRUE;

    gboolean has_own_script =
        language->script == KANA ? profile.han + profile.kana > 0 : weight_of(&profile, index) > 0;
    if (has_own_script && language->script != LATIN)
        return han_form_fits(&profile, language->tag);
    for (size_t other = 0; other < LANGUAGE_COUNT; other++)
        if (languages[other].script != LATIN && profile.units[other] > 0)
            return FALSE;
    return profile.latin_words <= MAX_NAME_WORDS || language->script == LATIN;
}

json_t *languages_fitting(const char *text)
{
    Profile profile = profile_of(text);
    json_t *tags = json_array();
    size_t most_words = 0;
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        if (!profile_fits(&profile, i))
            continue;
        size_t place = profile.common_words[i] > most_words ? 0 : json_array_size(tags);
        most_words = MAX(most_words, profile.common_words[i]);
        json_array_insert_new(tags, place, json_string(languages[i].tag));
    }
    return tags;
}
