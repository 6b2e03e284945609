/* Settings: defaults, then assay.ini, then --set. A value is checked when it is set, so reading
 * one cannot fail. Each file beside this one defines a group. */
#pragma once

#include "base/json.h"

typedef enum {
    SETTING_TEXT,
    SETTING_INTEGER,
    SETTING_NUMBER,
    SETTING_BOOLEAN,
    SETTING_CHOICE,
    SETTING_URL, /* http or https, kept without a final slash */
} SettingType;

typedef struct {
    const char *key; /* "section.name" */
    SettingType type;
    const char *fallback; /* NULL for none */
    const char *summary;
    double minimum, maximum;    /* of an integer or number */
    const char *const *choices; /* NULL-ended */
    gboolean (*check)(const char *value, GError **error);
    gboolean is_parameter; /* it changes results, so publications record it */
} Setting;

typedef struct {
    const Setting *settings; /* ended by {0} */
} SettingGroup;

extern const SettingGroup *const setting_groups[];

/* Not changed once the program has started, so threads may share it. */
typedef struct Settings Settings;

Settings *settings_new(void);
Settings *settings_ref(Settings *settings);
void settings_unref(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_unref)

/* An unknown key is an error that suggests the nearest. An empty value restores the default. */
MUST_CHECK gboolean settings_set(Settings *settings, const char *key, const char *value,
                                 GError **error);

/* Applies the text of an INI file. Errors name the line. */
MUST_CHECK gboolean settings_apply_ini(Settings *settings, const char *text, GError **error);

/* Reading a key that no group defines is a bug, and aborts. */
const char *settings_text(const Settings *settings, const char *key); /* NULL when it has none */
gint64 settings_integer(const Settings *settings, const char *key);
double settings_number(const Settings *settings, const char *key);
gboolean settings_boolean(const Settings *settings, const char *key);
GStrv settings_list(const Settings *settings, const char *key); /* at commas; the caller frees */

/* The settings that change results, as an object of texts. The caller unrefs. */
json_t *settings_parameters(const Settings *settings);

/* Every `const Setting *`, in the order of their groups. The caller unrefs. */
GPtrArray *settings_definitions(void);
