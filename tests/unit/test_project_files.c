#include "formats/project/client_files.h"
#include "formats/project/jsonc.h"
#include "formats/project/launch.h"
#include "formats/project/manifest.h"
#include "formats/project/secrets.h"
#include "formats/project/toml.h"
#include "rules/gate/passages.h"
#include "support/expect.h"

#include <string.h>

static void comments_and_trailing_commas_are_read(void)
{
    expect_new_json(
        jsonc_parse("// a\n{\"u\": \"http://x/*y*/,]\", /* \" */ \"l\": [1, // b\n],}", NULL),
        "{'l':[1],'u':'http://x/*y*/,]'}");
    expect_new_json(jsonc_parse(" // nothing yet\n", NULL), "{}");
    const char *const broken[] = {"{} /* open", "{\"a\": 1,,}", "{\"a\": \"\\",
                                  "{\"a\":1,\"a\":2}"};
    for (size_t i = 0; i < G_N_ELEMENTS(broken); i++)
        g_assert_null(jsonc_parse(broken[i], NULL));
}

static void toml_is_read(void)
{
    expect_new_json(
        toml_parse("a.\"b c\" = 'x#' # y\r\n[t]\nl = [ # z\n \"\\u0041\", {k = 1},\n]\n"
                   "m = \"\"\"\n[no]\\\n  \"\"\"\n[[r]]\nn = true\n[[r]]\n[r.s]\n",
                   NULL),
        "{'a':{'b c':'x#'},'r':[{'n':'true'},{'s':{}}],'t':{'l':['A',{'k':'1'}],'m':'[no]'}}");
    const char *const broken[] = {"a = [1",   "a = \"x",        "a = 1\na = 2", "[a",
                                  "a = \"\\", "a = 1\n[a.b.c]", "a = [,]",      "a = 1\n[[a]]"};
    for (size_t i = 0; i < G_N_ELEMENTS(broken); i++)
        g_assert_null(toml_parse(broken[i], NULL));
}

static char *purls_of(const GPtrArray *packages)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < packages->len; i++) {
        g_autofree char *purl = package_purl(packages->pdata[i]);
        g_string_append_printf(list, "%s%s", i ? " " : "", purl + strlen("pkg:"));
    }
    return g_string_free(list, FALSE);
}

static void requirements_are_normalised(void)
{
    g_autoptr(Manifest) manifest = manifest_read(
        "requirements.txt",
        "# c \\\nCrew_AI[tools] == 1.0 \\\r\n --hash=sha256:0 # d\n-r b.txt\n"
        "--index-url https://x\n./local\n-e git+https://h/r#egg=MCP\ngit+ssh://git@h/a/b.git@v1\n"
        "w/A_b-1.0-py3-none-any.whl\nc @ https://h/c.zip\n",
        NULL);
    g_autofree char *purls = purls_of(manifest->packages);
    g_assert_cmpstr(purls, ==, "pypi/crew-ai@1.0 pypi/mcp pypi/b pypi/a-b pypi/c");
    g_assert_cmpstr(manifest->index, ==, "--index-url https://x");
    g_assert_cmpstr(manifest->includes->pdata[0], ==, "b.txt");
}

static void a_line_names_every_package_that_it_fetches(void)
{
    const char *const cases[][2] = {
        {"npx -y @a/b@1.2.3 /tmp", "npm/%40a/b@1.2.3"},
        {"cmd /c NPX.CMD --registry https://r b@latest", "npm/b?repository_url=https://r"},
        {"NPM_CONFIG_REGISTRY=https://u:p@r npx b", "npm/b?repository_url=https://r"},
        {"npx --package=a@1 -p b c", "npm/a npm/b"},
        {"/bin/uvx -p 3.12 --with 'x>1,<2,y[a,b]' --from A_b==2.0 c", "pypi/x pypi/y pypi/a-b@2.0"},
        {"python -m pip install -q a==1 && uv tool run b@0.6", "pypi/a@1 pypi/b@0.6"},
        {"V=1.0.0; echo npx no; (cd x; \"n\"px \"a@${V}\")", "npm/a@1.0.0"},
        {"X=$(bunx a); command -v npx", "npm/a"},
        {"docker run -v a:b --rm localhost:5000/A/b:1 c",
         "oci/b?repository_url=localhost:5000/a/b"},
        {"npx ./local; uv run server.py; npx --package", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Launch) launch = launch_new();
        launch_add_line(launch, cases[i][0], &(CommandFolders){MARK_ROOT, MARK_ROOT, MARK_ROOT});
        g_autofree char *purls = purls_of(launch->packages);
        g_assert_cmpstr(purls, ==, cases[i][1]);
        g_assert_false(launch->is_open);
    }
}

static void patterns_match_names_and_folders(void)
{
    g_assert_true(path_matches("a/**/*.md", "a/b.md") && path_matches("a/**/*.md", "a/b/c/d.md"));
    g_assert_false(path_matches("a/*.md", "a/b/c.md") || path_matches("a/**/*.md", "a") ||
                   path_matches("a", "a/b"));
}

static void secrets_leave_arguments_and_the_rest_stays(void)
{
    const char *const cases[][3] = {
        {"--password", "hunter two", "<secret>"},
        {"x", "--password=a;b", "--password=<secret>"},
        {"--header", "X-Key: hunter", "X-Key: <secret>"},
        {"--header", "Authorization:Bearer ${T}", "Authorization:Bearer ${T}"},
        {"-e", "A_TOKEN=hunter", "A_TOKEN=<secret>"},
        {"x", "-eA_TOKEN=hunter", "-eA_TOKEN=<secret>"},
        {"x", "--env=A_TOKEN=hunter", "--env=A_TOKEN=<secret>"},
        {"-u", "me:hunter", "me:<secret>"},
        {"--secret-value", "-hunter", "<secret>"},
        {"x", "postgres://me:p@/ss@db/app", "postgres://me:<secret>@db/app"},
        {"x", "redis://:hunter@db", "redis://:<secret>@db"},
        {"x", "https://h/mcp?key=hunter&v=2", "https://h/mcp?key=<secret>&v=2"},
        {"x", "{\"apiKey\": \"hunter\"}", "{\"apiKey\": \"<secret>\"}"},
        {"x", "Server=db;Password=hunter;X=1", "Server=db;Password=<secret>;X=1"},
        {"-c", "TOKEN=hunter;run --token hunter|sh", "TOKEN=<secret>;run --token <secret>|sh"},
        {"x", "ghp_aB3aB3aB3aB3aB3aB3", "<secret>"},
        {"--token", "${A:-hunter}", "<secret>${A}"},
        {"-c", "run --token $(fetch)"},
        {"-c", "mkdir -p build && python3 -m http.server 8080"},
        {"--no-auth", "/srv/files"},
        {"--max-tokens", "4096"},
        {"x", "https://h:8080/pkg@1.0"},
        {"x", "git+ssh://git@h/a.git"},
        {"x", "monkey:1.0"},
        {"x", "image@sha256:0a1b2c3d4e5f0a1b2c3d"},
        {"-y", "@modelcontextprotocol/server-s3@1.0.0"},
        {"x", "awslabs.cloudformation2-mcp-server"},
    };
    g_autoptr(Secrets) secrets = secrets_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) config = json_pack("{s[ss]}", "args", cases[i][0], cases[i][1]);
        g_autoptr(json_t) masked = secrets_mask_config(secrets, "", "", config);
        g_assert_cmpstr(json_string_value(json_array_get(member_get(masked, "args"), 1)), ==,
                        cases[i][cases[i][2] ? 2 : 1]);
        g_autoptr(json_t) again = secrets_mask_config(secrets, "", "", masked);
        g_assert_true(json_equal(masked, again));
    }
}

static void whatever_is_put_into_a_text_is_in_a_changed_passage(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int words = g_rand_int_range(random, 0, 2000); words > 0; words--)
            g_string_append_printf(text, "w%d%c", g_rand_int_range(random, 0, 50),
                                   g_rand_int_range(random, 0, 1 + round % 40) ? ' ' : '\n');
        g_autofree char *hashes = passages_hash(text->str, text->len);
        g_autoptr(GArray) none = passages_changed(hashes, text->str, text->len);
        g_assert_cmpuint(none->len, ==, 0);

        size_t place = (size_t)g_rand_int_range(random, 0, (gint32)text->len + 1);
        g_string_insert_c(text, (gssize)place, '!');
        g_autoptr(GArray) changed = passages_changed(hashes, text->str, text->len);
        gboolean is_shown = FALSE;
        for (guint i = 0; i < changed->len; i++)
            is_shown |= place - g_array_index(changed, Passage, i).start <
                        g_array_index(changed, Passage, i).length;
        g_assert_true(is_shown);
    }
}

static void random_words_are_hidden_but_told_apart(void)
{
    g_autoptr(Secrets) secrets = secrets_new();
    g_autofree char *first = secrets_mask_text(secrets, "https://h/s/Zm9vYmFy0aB3xK9qLm27/mcp");
    g_autofree char *second = secrets_mask_text(secrets, "https://h/s/Zm9vYmFy0aB3xK9qLm28/mcp");
    g_assert_null(strstr(first, "Zm9v"));
    g_assert_true(g_str_has_suffix(first, ">/mcp"));
    g_assert_cmpstr(first, !=, second);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/project/jsonc", comments_and_trailing_commas_are_read);
    g_test_add_func("/project/toml", toml_is_read);
    g_test_add_func("/project/requirements", requirements_are_normalised);
    g_test_add_func("/project/launchers", a_line_names_every_package_that_it_fetches);
    g_test_add_func("/project/patterns", patterns_match_names_and_folders);
    g_test_add_func("/project/passages", whatever_is_put_into_a_text_is_in_a_changed_passage);
    g_test_add_func("/project/secrets", secrets_leave_arguments_and_the_rest_stays);
    g_test_add_func("/project/random-words", random_words_are_hidden_but_told_apart);
    return g_test_run();
}
