/* A project's files: clients' configurations, commands, scripts, manifests, locks and secrets. */
#include "target.h"

#include "formats/project/configured.h"
#include "formats/project/declarations.h"
#include "formats/project/imports.h"
#include "formats/project/installed.h"
#include "formats/project/lock_file.h"
#include "formats/project/manifest.h"
#include "formats/project/secrets.h"
#include "record/address_template.h"
#include "rules/gate/passages.h"

#include <string.h>

static const CommandFolders here = {MARK_ROOT, MARK_ROOT, MARK_ROOT, MARK_ROOT "/a/run"};

static void read_client_file(const char *path, const char *text, Secrets *secrets)
{
    size_t unused;
    g_autoptr(Declarations) all =
        declarations_read(client_file_of(path, &unused), path, text, NULL);
    for (guint i = 0; all && i < all->items->len; i++) {
        const Declaration *declaration = all->items->pdata[i];
        g_assert_true(json_is_object(declaration->config));
        configured_free(
            configured_read(declaration->config, declaration->kind == ITEM_SERVER, &here));
        /* Fingerprints are slow to make. */
        if (i == 0 && strlen(text) % 4 == 0)
            check_json(secrets_mask_config(secrets, "", "", declaration->config));
    }
}

static void read_code(const char *text, SyntaxLanguage language)
{
    g_autoptr(Launch) launch = launch_new();
    imports_read(launch, language, text, &here);
    if (language == SYNTAX_SHELL) {
        launch_add_named_scripts(launch, text, &here);
        launch_add_named_packages(launch, text);
    }
    for (guint i = 0; i < launch->references->len; i++) {
        const Reference *reference = &g_array_index(launch->references, Reference, i);
        g_autofree char *word = word_join(reference->folder, reference->name),
                        *path = word_path(word);
        g_assert_true(!path || (*path != '/' && !g_str_has_prefix(path, "../")));
    }
}

static void read_address(const char *text)
{
    g_autofree char *url = g_strndup(text, strcspn(text, "?#"));
    g_free(address_template(url));
    g_autoptr(GPtrArray) templates = address_templates_of(text);
    for (guint i = 0; i < templates->len; i++)
        g_assert_nonnull(strstr(templates->pdata[i], "{}"));
}

static void read_lock(const char *text)
{
    g_autoptr(Lock) lock = lock_parse(text, NULL);
    g_autofree char *written = lock ? lock_text(lock, NULL) : NULL;
    g_autoptr(Lock) again = written ? lock_parse(written, NULL) : NULL;
    g_assert_true(!written || again);
}

static void run(const FuzzInput *input)
{
    static const char *const client_files[] = {".mcp.json",
                                               ".claude/settings.json",
                                               ".codex/config.toml",
                                               ".cursor/hooks.json",
                                               "opencode.json",
                                               ".claude-plugin/plugin.json",
                                               ".claude-plugin/marketplace.json",
                                               ".claude/agents/a.md",
                                               ".roomodes",
                                               ".gemini/.env"};
    static const char *const manifests[] = {"package.json", "pyproject.toml", "Pipfile",
                                            "requirements.txt"};
    g_autoptr(Secrets) secrets = secrets_new();
    for (size_t i = 0; i < G_N_ELEMENTS(client_files); i++)
        read_client_file(client_files[i], input->text, secrets);
    for (size_t i = 0; i < G_N_ELEMENTS(manifests); i++)
        manifest_free(manifest_read(manifests[i], input->text, NULL));
    for (const InstalledFile *kind = installed_files; kind->name; kind++) {
        g_autoptr(GArray) copies G_GNUC_UNUSED = installed_read(kind, input->text, NULL);
    }
    for (int language = SYNTAX_SHELL; language <= SYNTAX_TYPESCRIPT; language++)
        read_code(input->text, (SyntaxLanguage)language);
    read_lock(input->text);
    read_address(input->text);
    check_text(secrets_mask_text(secrets, input->text));
    json_decref(name_lines_new(input->text));
    g_autofree char *hashes = passages_hash(input->text, strlen(input->text));
    g_autoptr(GArray) changed = passages_changed(hashes, input->text, strlen(input->text));
    g_assert_cmpuint(changed->len, ==, 0);
}

const FuzzTarget project_target = {"project", run};
