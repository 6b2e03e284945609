/* Usage: compile_sieve RULE_FILE...
 *
 * Prints the C source of the Vectorscan database that src/scan/sieve.c loads. Patterns are numbered
 * in the order in which they are read, as src/scan/rule.c numbers them. */
#include "factor.h"
#include "print_bytes.h"
#include "scan/sections.h"
#include "scan/sieve_data.h"

#include <hs/hs.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    GPtrArray *texts;
    GArray *ids;
    GString *run_patterns; /* their numbers, as C source */
    NeedTable needs;
    GString *roots, *cue_roots; /* of the needs of each pattern and each cue, as C source */
    guint pattern_count;
} Words;

static gboolean begins_with_run(const char *word)
{
    return g_regex_match_simple(
        "^(?:\\[(?:A-Z|a-z|a-f|0-9|[+/])+\\]){" G_STRINGIFY(SIEVE_RUN_BYTES) "}", word, 0, 0);
}

static void add_word(Words *words, const char *text)
{
    if (begins_with_run(text)) {
        g_string_append_printf(words->run_patterns, "%u, ", words->pattern_count);
        return;
    }
    g_ptr_array_add(words->texts, g_strdup(text));
    g_array_append_val(words->ids, words->pattern_count);
}

static void add_pattern(Words *words, const char *pattern)
{
    g_auto(Factors) factors = factors_of(pattern);
    g_string_append_printf(words->roots, "[%u] = %u, ", words->pattern_count,
                           need_table_add(&words->needs, factors.need));
    for (guint i = 0; i < factors.rarest->len; i++)
        add_word(words, factors.rarest->pdata[i]);
}

static void add_cue(Words *words, const char *name, const char *pattern)
{
    g_auto(Factors) factors = factors_of(pattern);
    g_autofree char *upper = g_ascii_strup(name, -1);
    g_string_append_printf(words->cue_roots, "[CUE_%s] = %u, ", upper,
                           need_table_add(&words->needs, factors.need));
}

static gboolean add_section(Words *words, const Section *section, GHashTable *terms,
                            const char *path, GError **error)
{
    if (g_str_equal(section->kind, "terms"))
        return terms_define(terms, section, path, error);
    gboolean has_cues = g_str_equal(section->kind, "cues");
    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        if (!has_cues && !g_str_equal(field->key, "pattern"))
            continue;
        g_autofree char *exact = terms_expand(terms, field, path, error);
        if (!exact)
            return FALSE;
        if (has_cues) {
            add_cue(words, field->key, exact);
            continue;
        }
        /* A tool's strings are short, and every skill would pay for its words. */
        if (g_strcmp0(section_text(section, "targets"), "tool") != 0)
            add_pattern(words, exact);
        words->pattern_count++;
    }
    return TRUE;
}

static gboolean gather(const char *path, GHashTable *terms, Words *words, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GPtrArray) sections =
        g_file_get_contents(path, &text, NULL, error) ? sections_parse(text, path, error) : NULL;
    for (guint i = 0; sections && i < sections->len; i++)
        if (!add_section(words, sections->pdata[i], terms, path, error))
            return FALSE;
    return sections != NULL;
}

static gboolean print_database(const Words *words, GError **error)
{
    const char *const *texts = (const char *const *)words->texts->pdata;
    g_autofree unsigned *flags = g_new(unsigned, words->texts->len);
    for (guint i = 0; i < words->texts->len; i++)
        flags[i] = HS_FLAG_CASELESS;
    /* No optional instructions, so that the program runs on processors older than this one. */
    const hs_platform_info_t any_processor = {.tune = HS_TUNE_FAMILY_GENERIC};
    hs_database_t *database;
    hs_compile_error_t *problem;
    if (hs_compile_multi(texts, flags, &g_array_index(words->ids, unsigned, 0), words->texts->len,
                         HS_MODE_BLOCK, &any_processor, &database, &problem) != HS_SUCCESS)
        return fail(error, ERROR_INPUT, "%s %s", problem->message,
                    problem->expression < 0 ? "" : texts[problem->expression]);

    char *bytes;
    size_t size;
    if (hs_serialize_database(database, &bytes, &size) != HS_SUCCESS)
        return fail(error, ERROR_UNAVAILABLE, "cannot serialise the database");
    printf("#include \"scan/rule.h\"\n#include \"scan/sieve_data.h\"\n");
    printf("const SieveNeed sieve_needs[] = {%s};\n", words->needs.nodes->str);
    printf("const unsigned sieve_need_roots[] = {%s};\n", words->roots->str);
    printf("const unsigned sieve_cue_roots[CUE_COUNT] = {%s};\n", words->cue_roots->str);
    printf("const char sieve_need_letters[] = \"%s\";\n", words->needs.letters->str);
    printf("const size_t sieve_database_size = %zu;\n", size);
    printf("const int sieve_run_patterns[] = {%s-1};\n", words->run_patterns->str);
    print_bytes("sieve_database", bytes, size);
    free(bytes);
    hs_free_database(database);
    return TRUE;
}

int main(int argc, char **argv)
{
    g_autoptr(GHashTable) terms = terms_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_autoptr(GString) run_patterns = g_string_new(NULL);
    g_autoptr(GString) nodes = g_string_new(NULL);
    g_autoptr(GString) letters = g_string_new(NULL);
    g_autoptr(GString) roots = g_string_new(NULL);
    g_autoptr(GString) cue_roots = g_string_new(NULL);
    Words words = {texts, ids, run_patterns, {nodes, letters}, roots, cue_roots};
    g_autoptr(GError) error = NULL;
    gboolean is_read = TRUE;
    for (int i = 1; i < argc && is_read; i++)
        is_read = gather(argv[i], terms, &words, &error);
    if (is_read && print_database(&words, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "compile_sieve: %s\n", error->message);
    return EXIT_FAILURE;
}
