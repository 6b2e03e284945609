#include "scan/code/catalogue.h"

#include "base/resource.h"
#include "base/text.h"
#include "scan/sections.h"

#include <string.h>

typedef struct {
    Catalogue *catalogue;
    GHashTable *terms;
    GString *private_paths;
    GPtrArray *group_names;
    const char *origin;
} Reading;

Family family_of(SyntaxLanguage language)
{
    if (language == SYNTAX_SHELL)
        return FAMILY_SHELL;
    return language == SYNTAX_PYTHON ? FAMILY_PYTHON : FAMILY_JAVASCRIPT;
}

const Api *api_member(const Api *api, const char *name)
{
    return api && api->members ? g_hash_table_lookup(api->members, name) : NULL;
}

gboolean api_lists(const Api *api, const char *key, const char *word)
{
    return json_list_has(member_get(api->facts, key), word);
}

static void api_free(Api *api)
{
    g_clear_pointer(&api->members, g_hash_table_unref);
    g_free(api);
}

static void service_free(Service *service)
{
    g_strfreev(service->variables);
    g_strfreev(service->domains);
    g_free(service);
}

void catalogue_free(Catalogue *catalogue)
{
    if (!catalogue)
        return;
    GPtrArray *lists[] = {catalogue->services, catalogue->stores,   catalogue->sections,
                          catalogue->apis,     catalogue->patterns, catalogue->facts};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_hash_table_unref(catalogue->installers);
    g_hash_table_unref(catalogue->plain_words);
    g_hash_table_unref(catalogue->sieve_words);
    g_array_unref(catalogue->sieve_pairs);
    g_array_unref(catalogue->examples);
    g_free(catalogue);
}

/* Cuts a field's value into words where it lies, since there are thousands and every start pays. */
static char *next_word(char **rest)
{
    char *word;
    do
        word = strsep(rest, " \n");
    while (word && !*word);
    return word;
}

#define for_each_word(word, field)                                                                 \
    for (char *rest = (field)->value->str, *(word); ((word) = next_word(&rest));)

static Api *api_new(Catalogue *catalogue, const char *name)
{
    Api *api = g_new0(Api, 1);
    api->name = name;
    g_ptr_array_add(catalogue->apis, api);
    return api;
}

/* Makes each step of a dotted name that is missing; the last is `alias`, if that is given. */
static Api *api_at(Catalogue *catalogue, Api *api, char *path, Api *alias)
{
    for (char *name; (name = strsep(&path, *path == '.' ? "" : "."));) {
        if (!api->members)
            api->members = g_hash_table_new(g_str_hash, g_str_equal);
        Api *member = g_hash_table_lookup(api->members, name);
        if (!member) {
            member = alias && !path ? alias : api_new(catalogue, name);
            g_hash_table_insert(api->members, name, member);
        }
        api = member;
        if (!path)
            break;
    }
    return api;
}

static void add_example(Reading *reading, const Section *section, const Field *field,
                        SyntaxLanguage language)
{
    /* The key is `ignore`, or `finds RULE`. */
    const char *rule = strchr(field->key, ' ');
    Example example = {section->name, field->value->str, rule ? rule + 1 : NULL, language};
    g_array_append_val(reading->catalogue->examples, example);
}

static gboolean is_example(const Field *field)
{
    return g_str_has_prefix(field->key, "finds ") || text_equal(field->key, "ignore");
}

static gboolean read_calls(Reading *reading, const Section *section, SyntaxLanguage language,
                           GError **error)
{
#define EFFECT_NAME(name) #name,
    static const char *const effects[] = {EFFECTS(EFFECT_NAME)};
    int effect = text_position(section->name, effects, EFFECT_COUNT);
    if (effect < 0)
        return fail(error, ERROR_INPUT, "there is no effect '%s'", section->name);
    Catalogue *catalogue = reading->catalogue;
    Api *root = catalogue->roots[family_of(language)];
    json_t *facts = json_object();
    g_ptr_array_add(catalogue->facts, facts);

    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        Api *first = NULL;
        if (is_example(field)) {
            add_example(reading, section, field, language);
        } else if (text_equal(field->key, "alike")) {
            for_each_word(word, field) first = api_at(catalogue, root, word, first);
        } else if (text_equal(field->key, "names")) {
            for_each_word(word, field)
            {
                Api *api = api_at(catalogue, root, word, NULL);
                *api = (Api){(Effect)effect, api->name, section_text(section, "is"), facts,
                             api->members};
            }
        } else if (!text_equal(field->key, "is")) {
            json_t *words = json_array();
            member_set(facts, field->key, words);
            for_each_word(word, field) json_array_append_new(words, json_string(word));
        }
    }
    return TRUE;
}

static GStrv words_of(const Section *section, const char *key)
{
    const char *text = section_text(section, key);
    return g_strsplit_set(text ? text : "", " \n", -1);
}

static void read_service(Reading *reading, const Section *section)
{
    Service *service = g_new(Service, 1);
    *service = (Service){section->name, words_of(section, "variables"),
                         words_of(section, "domains"), section_text(section, "hosts") != NULL};
    g_ptr_array_add(reading->catalogue->services, service);
}

static Pattern *keep_pattern(Reading *reading, const char *source)
{
    Pattern *pattern = pattern_new(source);
    g_ptr_array_add(reading->catalogue->patterns, pattern);
    return pattern;
}

const Service *service_named(const Catalogue *catalogue, const char *name)
{
    for (guint i = 0; i < catalogue->services->len; i++)
        if (text_equal(((const Service *)catalogue->services->pdata[i])->name, name))
            return catalogue->services->pdata[i];
    return NULL;
}

static gboolean read_store(Reading *reading, const Section *section, GError **error)
{
    static const char *const holdings[] = {NULL, "keys", "settings", "personal", "everything"};
    SensitiveFiles *store = g_new(SensitiveFiles, 1);
    *store = (SensitiveFiles){
        .service = service_named(reading->catalogue, section_text(section, "service")),
        .written = section_text(section, "written"),
        .overwritten = section_text(section, "overwritten"),
        .deleted = section_text(section, "deleted"),
        .planted = section_text(section, "planted"),
    };
    g_ptr_array_add(reading->catalogue->stores, store);
    for (SensitiveContent holds = HOLDS_KEYS; holds <= HOLDS_EVERYTHING; holds++)
        if (text_equal(section_text(section, "holds"), holdings[holds]))
            store->holds = holds;

    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        gboolean is_path = text_equal(field->key, "path");
        if (is_example(field))
            add_example(reading, section, field, SYNTAX_SHELL);
        if (!is_path && !text_equal(field->key, "payload"))
            continue;
        g_autofree char *source = terms_expand(reading->terms, field, reading->origin, error);
        if (!source)
            return FALSE;
        *(is_path ? &store->path : &store->payload) = keep_pattern(reading, source);
        if (is_path && store->holds != HOLDS_NOTHING && store->holds != HOLDS_EVERYTHING)
            g_string_append_printf(reading->private_paths, "%s%s",
                                   reading->private_paths->len ? "|" : "", source);
    }
    return store->path || fail(error, ERROR_INPUT, "the store '%s' has no path", section->name);
}

static guint group_bit(const Reading *reading, const char *name)
{
    guint position;
    return g_ptr_array_find_with_equal_func(reading->group_names, name, g_str_equal, &position)
               ? 1U << position
               : 0;
}

static void read_sieve(Reading *reading, const Section *section)
{
    Catalogue *catalogue = reading->catalogue;
    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        guint groups = 0;
        if (text_equal(field->key, "blocks") || g_str_has_suffix(field->key, "scripts")) {
            for_each_word(word, field) groups |= group_bit(reading, word);
            if (*field->key == 'b')
                g_array_append_val(catalogue->sieve_pairs, groups);
            else
                *(*field->key == 's' ? &catalogue->script_groups : &catalogue->sink_groups) =
                    groups;
            continue;
        }
        g_ptr_array_add(reading->group_names, field->key);
        for_each_word(word, field)
        {
            catalogue->sieve_lengths[(guchar)*word] |= 1U << strlen(word) % SIEVE_WORD_ROOM;
            groups = GPOINTER_TO_UINT(g_hash_table_lookup(catalogue->sieve_words, word));
            g_hash_table_insert(catalogue->sieve_words, word,
                                GUINT_TO_POINTER(groups | group_bit(reading, field->key)));
        }
    }
    catalogue->network_group = group_bit(reading, "network");
    catalogue->address_group = group_bit(reading, "address");
    catalogue->disguise_group = group_bit(reading, "disguise");
    catalogue->secret_group = group_bit(reading, "secret");
}

static void read_words(GHashTable *set, const Section *section)
{
    for (guint i = 0; i < section->fields->len; i++)
        for_each_word(word, (const Field *)section->fields->pdata[i]) g_hash_table_add(set, word);
}

static gboolean read_section(Reading *reading, const Section *section, GError **error)
{
    SyntaxLanguage language = syntax_of_fence(section->kind);
    if (language)
        return read_calls(reading, section, language, error);
    if (text_equal(section->kind, "terms"))
        return terms_define(reading->terms, section, reading->origin, error);
    if (text_equal(section->kind, "store"))
        return read_store(reading, section, error);
    if (text_equal(section->kind, "service"))
        read_service(reading, section);
    else if (text_equal(section->kind, "sieve"))
        read_sieve(reading, section);
    else if (text_equal(section->kind, "installers"))
        read_words(reading->catalogue->installers, section);
    else if (text_equal(section->kind, "plain-words"))
        read_words(reading->catalogue->plain_words, section);
    else
        return fail(error, ERROR_INPUT, "there is no section [%s]", section->kind);
    return TRUE;
}

static gboolean read_file(Reading *reading, const char *name, Hasher *hasher, GError **error)
{
    g_autofree char *path = g_strconcat("code/", name, NULL);
    size_t length;
    const char *text = resource_get(path, &length);
    hasher_add(hasher, text, length + 1);
    GPtrArray *sections = sections_parse(text, path, error);
    if (!sections)
        return FALSE;
    g_ptr_array_add(reading->catalogue->sections, sections);
    reading->origin = name;
    for (guint i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        if (!read_section(reading, section, error)) {
            g_prefix_error(error, "%s:%u: ", path, section->line);
            return FALSE;
        }
    }
    return TRUE;
}

static void facts_free(void *facts)
{
    json_decref(facts);
}

static Catalogue *empty_catalogue(void)
{
    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){
        .services = g_ptr_array_new_with_free_func((GDestroyNotify)service_free),
        .stores = g_ptr_array_new_with_free_func(g_free),
        .installers = g_hash_table_new(g_str_hash, g_str_equal),
        .plain_words = g_hash_table_new(g_str_hash, g_str_equal),
        .sieve_words = g_hash_table_new(g_str_hash, g_str_equal),
        .sieve_pairs = g_array_new(FALSE, FALSE, sizeof(guint)),
        .examples = g_array_new(FALSE, FALSE, sizeof(Example)),
        .sections = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .apis = g_ptr_array_new_with_free_func((GDestroyNotify)api_free),
        .patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free),
        .facts = g_ptr_array_new_with_free_func(facts_free),
    };
    for (Family family = 0; family < FAMILY_COUNT; family++)
        catalogue->roots[family] = api_new(catalogue, "");
    return catalogue;
}

Catalogue *catalogue_new(Hasher *hasher, GError **error)
{
    g_autoptr(Catalogue) catalogue = empty_catalogue();
    g_autoptr(GHashTable) terms = terms_new();
    g_autoptr(GString) private_paths = g_string_new(NULL);
    g_autoptr(GPtrArray) group_names = g_ptr_array_new();
    Reading reading = {catalogue, terms, private_paths, group_names};
    g_auto(GStrv) names = resource_list("code");
    for (char **name = names; *name; name++)
        if (!read_file(&reading, *name, hasher, error))
            return NULL;

    catalogue->private_path = keep_pattern(&reading, private_paths->str);
    catalogue->secret_name = keep_pattern(&reading, g_hash_table_lookup(terms, "secret_name"));
    catalogue->drop_site = keep_pattern(&reading, g_hash_table_lookup(terms, "drop_site"));
    catalogue->api_address = keep_pattern(&reading, g_hash_table_lookup(terms, "api_address"));
    catalogue->release = keep_pattern(&reading, g_hash_table_lookup(terms, "release"));
    catalogue->test_name = keep_pattern(&reading, g_hash_table_lookup(terms, "test_name"));
    return g_steal_pointer(&catalogue);
}
