#include "app/skills/own_texts.h"

#include "base/language.h"
#include "base/text.h"

#include <string.h>

char *text_as_line(const char *text, size_t max_characters)
{
    g_autofree char *trimmed = text_trim(text);
    g_auto(GStrv) words = g_regex_split_simple("[ \\t\\r\\n]+", trimmed, 0, 0);
    g_autofree char *joined = g_strjoinv(" ", words);
    return text_shorten(joined, max_characters);
}

/* A title in the wrong language gives way to the next; the name is the last resort. */
static void add_text(json_t *texts, const char *tag, const Skill *skill, const char *title,
                     const char *summary)
{
    const char *const titles[] = {title, skill->title, skill->name};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        if (!titles[i] || !(language_fits_title(tag, titles[i]) || titles[i] == skill->name))
            continue;
        g_autofree char *title_line = text_as_line(titles[i], MAX_TITLE_CHARACTERS);
        g_autofree char *summary_line = text_as_line(summary, MAX_SUMMARY_CHARACTERS);
        member_set(texts, tag,
                   json_pack("{s:o, s:o}", "title", json_text(title_line), "summary",
                             json_text(summary_line)));
        return;
    }
}

/* The language that ends a key which is `stem`, a separator and a tag. */
static const char *language_of_key(const char *key, const char *stem)
{
    size_t length = strlen(stem);
    gboolean has_stem =
        g_ascii_strncasecmp(key, stem, length) == 0 && key[length] && strchr("-_.", key[length]);
    return has_stem ? language_tag(key + length + 1) : NULL;
}

static const char *title_in(json_t *fields, const char *tag)
{
    const char *key;
    json_t *value;
    json_object_foreach(fields, key, value)
        if (text_equal(language_of_key(key, "title"), tag))
            return json_string_value(value);
    return NULL;
}

/* "zh" names no script, so the text decides. */
static void add_translations(json_t *texts, const Skill *skill, json_t *fields)
{
    static const char *const scripts[] = {"zh-Hant", "zh-Hans"};
    const char *key;
    json_t *value;
    json_object_foreach(fields, key, value) {
        const char *tag = language_of_key(key, "description");
        tag = tag ? tag : language_of_key(key, "summary");
        gboolean is_either = text_equal(tag, "zh");
        for (size_t i = 0; tag && i < (is_either ? G_N_ELEMENTS(scripts) : 1); i++)
            if (language_fits(is_either ? scripts[i] : tag, json_string_value(value)))
                add_text(texts, is_either ? scripts[i] : tag, skill, title_in(fields, tag),
                         json_string_value(value));
    }
}

json_t *skill_own_texts(const Skill *skill)
{
    json_t *texts = json_object();
    g_autoptr(json_t) tags = languages_fitting(skill->description);
    for (size_t i = 0; i < json_array_size(tags); i++) {
        /* Beside the likeliest language, only the two scripts of Chinese can both be right. */
        const char *tag = json_string_value(json_array_get(tags, i));
        if (g_str_has_prefix(tag, "zh-") || (i == 0 && !text_equal(tag, "zh")))
            add_text(texts, tag, skill, member_text(skill->front_matter, "title"),
                     skill->description);
    }
    add_translations(texts, skill, skill->front_matter);
    add_translations(texts, skill, member_get(skill->front_matter, "metadata"));
    return texts;
}
