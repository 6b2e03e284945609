#include "settings/settings.h"

#include "base/ini.h"
#include "base/text.h"
#include "settings/values.h"

#include <string.h>

GPtrArray *settings_definitions(void)
{
    GPtrArray *all = g_ptr_array_new();
    for (const SettingGroup *const *group = setting_groups; *group; group++)
        for (const Setting *setting = (*group)->settings; setting->key; setting++)
            g_ptr_array_add(all, (gpointer)setting);
    return all;
}

Settings *settings_new(void)
{
    Settings *settings = g_atomic_rc_box_new0(Settings);
    settings->values = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) all = settings_definitions();
    for (guint i = 0; i < all->len; i++) {
        const Setting *setting = all->pdata[i];
        g_hash_table_insert(settings->values, (gpointer)setting->key, g_strdup(setting->fallback));
    }
    return settings;
}

Settings *settings_ref(Settings *settings)
{
    return g_atomic_rc_box_acquire(settings);
}

static void settings_clear(gpointer data)
{
    g_hash_table_unref(((Settings *)data)->values);
}

void settings_unref(Settings *settings)
{
    g_atomic_rc_box_release_full(settings, settings_clear);
}

static const Setting *find_setting(const char *key, GError **error)
{
    g_autoptr(GPtrArray) all = settings_definitions();
    g_autofree const char **keys = g_new0(const char *, all->len + 1);
    for (guint i = 0; i < all->len; i++) {
        const Setting *setting = all->pdata[i];
        if (text_equal(setting->key, key))
            return setting;
        keys[i] = setting->key;
    }
    const char *nearest = text_nearest(key, keys);
    if (nearest)
        return fail_null(error, ERROR_INPUT, "unknown setting '%s'; did you mean '%s'?", key,
                         nearest);
    return fail_null(error, ERROR_INPUT, "unknown setting '%s'; `assay settings` lists them", key);
}

static char *checked_number(const Setting *setting, const char *value, GError **error)
{
    gboolean whole = setting->type == SETTING_INTEGER;
    char *end = NULL;
    double number = whole ? (double)g_ascii_strtoll(value, &end, 10) : g_ascii_strtod(value, &end);
    if (*end || !(number >= setting->minimum && number <= setting->maximum))
        return fail_null(error, ERROR_INPUT, "'%s' is not a %snumber from %.15g to %.15g", value,
                         whole ? "whole " : "", setting->minimum, setting->maximum);
    return g_strdup(value);
}

static char *checked_boolean(const char *value, GError **error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    g_autofree char *lower = g_ascii_strdown(value, -1);
    int position = text_position(lower, words, G_N_ELEMENTS(words));
    if (position < 0)
        return fail_null(error, ERROR_INPUT, "'%s' is neither true nor false", value);
    return g_strdup(words[position % 2]);
}

static char *checked_choice(const Setting *setting, const char *value, GError **error)
{
    for (const char *const *choice = setting->choices; *choice; choice++)
        if (g_ascii_strcasecmp(*choice, value) == 0)
            return g_strdup(*choice);
    g_autofree char *choices = g_strjoinv(", ", (GStrv)setting->choices);
    return fail_null(error, ERROR_INPUT, "'%s' is not one of: %s", value, choices);
}

static char *checked_url(const char *value, GError **error)
{
    /* The value is not echoed, since it may hold a password. */
    if (!text_is_web_url(value))
        return fail_null(error, ERROR_INPUT, "not an http or https URL without credentials");
    size_t length = strlen(value);
    while (value[length - 1] == '/')
        length--;
    return g_strndup(value, length);
}

static char *checked_value(const Setting *setting, const char *value, GError **error)
{
    if (!g_utf8_validate(value, -1, NULL))
        return fail_null(error, ERROR_INPUT, "the value is not UTF-8");
    if (setting->check && !setting->check(value, error))
        return NULL;
    switch (setting->type) {
    case SETTING_INTEGER:
    case SETTING_NUMBER:
        return checked_number(setting, value, error);
    case SETTING_BOOLEAN:
        return checked_boolean(value, error);
    case SETTING_CHOICE:
        return checked_choice(setting, value, error);
    case SETTING_URL:
        return checked_url(value, error);
    case SETTING_TEXT:
        break;
    }
    return g_strdup(value);
}

gboolean settings_set(Settings *settings, const char *key, const char *value, GError **error)
{
    const Setting *setting = find_setting(key, error);
    if (!setting)
        return FALSE;
    char *checked = *value ? checked_value(setting, value, error) : g_strdup(setting->fallback);
    if (*value && !checked) {
        g_prefix_error(error, "setting %s: ", key);
        return FALSE;
    }
    g_hash_table_insert(settings->values, (gpointer)setting->key, checked);
    return TRUE;
}

static gboolean apply_section(Settings *settings, const Section *section, guint *line,
                              GError **error)
{
    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        g_autofree char *key = text_is_empty(section->heading) || strchr(field->key, '.')
                                   ? g_strdup(field->key)
                                   : g_strconcat(section->heading, ".", field->key, NULL);
        g_autofree char *lower = g_ascii_strdown(key, -1), *value = ini_bare(field->value->str);
        *line = field->line;
        if (!settings_set(settings, lower, value, error))
            return FALSE;
    }
    return TRUE;
}

gboolean settings_apply_ini(Settings *settings, const char *text, GError **error)
{
    guint line;
    g_autoptr(GPtrArray) sections = ini_parse(text, INI_PLAIN, &line, error);
    gboolean is_applied = sections != NULL;
    for (guint i = 0; is_applied && i < sections->len; i++)
        is_applied = apply_section(settings, sections->pdata[i], &line, error);
    if (!is_applied)
        g_prefix_error(error, "line %u: ", line);
    return is_applied;
}

json_t *settings_parameters(const Settings *settings)
{
    json_t *parameters = json_object();
    g_autoptr(GPtrArray) all = settings_definitions();
    for (guint i = 0; i < all->len; i++) {
        const Setting *setting = all->pdata[i];
        if (setting->is_parameter)
            member_set_text(parameters, setting->key, settings_text(settings, setting->key));
    }
    return parameters;
}
