/* What a configured server fetches and runs, and by what a registry would know it. */
#include "formats/project/mcp_config.h"

#include "base/text.h"
#include "formats/project/manifest.h"

#include <string.h>

typedef struct {
    const char *program;
    const char *words[2]; /* that must follow it */
    gboolean is_python;
} Launcher;

static const Launcher launchers[] = {
    {"npx"},
    {"bunx"},
    {"pnpx"},
    {"npm", {"exec"}},
    {"pnpm", {"dlx"}},
    {"yarn", {"dlx"}},
    {"bun", {"x"}},
    {"uvx", {NULL}, TRUE},
    {"pipx", {"run"}, TRUE},
    {"uv", {"tool", "run"}, TRUE},
};

static gboolean is_program(const char *word, const char *program)
{
    g_autofree char *pattern = g_strdup_printf("(^|[/\\\\])%s(\\.cmd|\\.exe)?$", program);
    return g_regex_match_simple(pattern, word, G_REGEX_CASELESS, 0);
}

/* The word that names what a launcher fetches, or NULL. Borrowed. */
static const char *launched_word(char **words, gboolean is_python)
{
    static const char *const naming[] = {"--package", "--from", "--spec"};
    static const char *const with_value[] = {"--python",
                                             "-p",
                                             "--with",
                                             "-w",
                                             "--index",
                                             "--index-url",
                                             "--default-index",
                                             "-i",
                                             "--cache",
                                             "--prefix",
                                             "--registry",
                                             "-c",
                                             "--call",
                                             "--env-file",
                                             "--extra-index-url",
                                             "--directory",
                                             "--loglevel"};
    const char *text = NULL;
    for (; *words && !text; words++) {
        g_autofree char *option = g_strndup(*words, strcspn(*words, "="));
        const char *joined = strchr(*words, '=');
        if (**words != '-')
            text = *words;
        else if (text_position(option, naming, G_N_ELEMENTS(naming)) >= 0 ||
                 (!is_python && text_equal(option, "-p")))
            text = joined ? joined + 1 : words[1];
        else if (words[1] && text_position(*words, with_value, G_N_ELEMENTS(with_value)) >= 0)
            words++;
    }
    return text;
}

/* The command and its arguments, with a line for a shell split into its words. */
static GStrv command_words(const json_t *server)
{
    g_autoptr(GString) line = g_string_new(member_text(server, "command"));
    const json_t *arguments = member_get(server, "args");
    for (size_t i = 0; i < json_array_size(arguments); i++)
        if (json_is_string(json_array_get(arguments, i)))
            g_string_append_printf(line, " %s", json_string_value(json_array_get(arguments, i)));
    return g_regex_split_simple("[\\s\"']+", g_strstrip(line->str), 0, 0);
}

/* NULL when no launcher is run. Borrowed. */
static const char *find_launched(char **words, gboolean *is_python)
{
    for (char **word = words; *word; word++) {
        for (size_t i = 0; i < G_N_ELEMENTS(launchers); i++) {
            const Launcher *launcher = &launchers[i];
            if (!is_program(*word, launcher->program))
                continue;
            size_t matched = 0;
            while (matched < 2 && launcher->words[matched] &&
                   text_equal(word[1 + matched], launcher->words[matched]))
                matched++;
            *is_python = launcher->is_python;
            if (matched == 2 || !launcher->words[matched])
                return launched_word(word + 1 + matched, launcher->is_python);
        }
    }
    return NULL;
}

json_t *mcp_config_package(const json_t *server)
{
    g_auto(GStrv) words = command_words(server);
    gboolean is_python = FALSE;
    const char *text = find_launched(words, &is_python);
    if (!text)
        return NULL;
    return is_python ? python_package_parse(text) : npm_package_parse(text);
}

/* Whoever pushes an image can move any tag, so only a digest fixes it. */
static gboolean runs_floating_image(char **words)
{
    gboolean has_engine = FALSE, runs = FALSE;
    for (; *words; words++) {
        if (runs && g_regex_match_simple("@sha256:[[:xdigit:]]{64}$", *words, 0, 0))
            return FALSE;
        runs |= has_engine && text_equal(*words, "run");
        has_engine |= is_program(*words, "(docker|podman|nerdctl)");
    }
    return runs;
}

gboolean mcp_config_is_floating(const json_t *server)
{
    g_auto(GStrv) words = command_words(server);
    gboolean is_python = FALSE;
    const char *text = find_launched(words, &is_python);
    if (runs_floating_image(words))
        return TRUE;
    gboolean is_folder = text && strchr("./$", *text);
    if (!text || is_folder || g_regex_match_simple("[@#][[:xdigit:]]{40}(#|$)", text, 0, 0))
        return FALSE;
    g_autoptr(json_t) package = mcp_config_package(server);
    return !package || !manifest_exact_version(package);
}

static char *package_target(const json_t *masked)
{
    g_autoptr(json_t) package = mcp_config_package(masked);
    return package ? g_strconcat(member_text(package, "ecosystem"), ":",
                                 member_text(package, "name"), NULL)
                   : NULL;
}

static char *address_target(const char *address)
{
    g_autoptr(GString) url = g_string_new_len(address, (gssize)strcspn(address, "?#"));
    g_string_replace(url, SECRET_MASK "@", "", 1);
    return text_is_web_url(url->str) && !strpbrk(url->str, "<$") ? g_strdup(url->str) : NULL;
}

/* The remote server that a local one only passes messages to, or NULL. */
static char *bridged_target(const json_t *masked)
{
    static const char *const bridges[] = {"npm:mcp-remote", "npm:supergateway", "npm:mcp-proxy",
                                          "pypi:mcp-proxy"};
    g_autofree char *package = package_target(masked);
    if (!package || text_position(package, bridges, G_N_ELEMENTS(bridges)) < 0)
        return NULL;
    g_auto(GStrv) words = command_words(masked);
    gboolean is_python = FALSE, is_past_package = FALSE;
    const char *launched = find_launched(words, &is_python);
    for (char **word = words; *word; word++) {
        char *address = is_past_package ? address_target(*word) : NULL;
        if (address)
            return address;
        is_past_package |= strstr(*word, launched) != NULL;
    }
    return NULL;
}

char *mcp_config_target(const json_t *masked)
{
    char *target = bridged_target(masked);
    if (target || (target = package_target(masked)))
        return target;
    return mcp_config_url(masked) ? address_target(mcp_config_url(masked)) : NULL;
}

char *mcp_config_bridge(const json_t *masked)
{
    g_autofree char *bridged = bridged_target(masked);
    return bridged ? package_target(masked) : NULL;
}
