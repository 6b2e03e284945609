#include "formats/project/jsonc.h"
#include "formats/project/manifest.h"
#include "formats/project/mcp_config.h"
#include "formats/project/toml.h"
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

static void requirements_are_normalised(void)
{
    g_autoptr(json_t) includes = json_array();
    expect_new_json(
        requirements_read("# c \\\nCrew_AI[tools] == 1.0 \\\r\n --hash=sha256:0 # d\n-r b.txt\n"
                          "--index-url https://x\n./local\n-e git+https://h/r#egg=MCP\n",
                          includes),
        "[{'ecosystem':'pypi','extras':'tools','index':'--index-url https://x','name':'crew-ai',"
        "'version':'==1.0'},{'ecosystem':'pypi','index':'--index-url https://x','name':'mcp',"
        "'version':'-e git+https://h/r#egg=MCP'}]");
    expect_json(includes, "['b.txt']");
}

static void launchers_name_their_package(void)
{
    const char *const cases[][3] = {
        {"npx -y @a/b@1.2.3 /tmp", "npm:@a/b", "1.2.3"},
        {"cmd /c NPX.CMD --registry https://r b@latest", "npm:b", NULL},
        {"npx --package=a@1 b", "npm:a", NULL},
        {"pnpm dlx a", "npm:a", NULL},
        {"/bin/uvx -p 3.12 --from A_b==2.0 c", "pypi:a-b", "2.0"},
        {"uv tool run a@0.6", "pypi:a", "0.6"},
        {"npx ./local", NULL},
        {"uv run server.py", NULL},
        {"npx --package", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) server = json_pack("{ss}", "command", cases[i][0]);
        g_autoptr(json_t) package = mcp_config_package(server);
        g_autofree char *target = mcp_config_target(server);
        g_assert_cmpstr(target, ==, cases[i][1]);
        g_assert_cmpstr(package ? manifest_exact_version(package) : NULL, ==, cases[i][2]);
    }
}

static void secrets_leave_arguments_and_the_rest_stays(void)
{
    const char *const cases[][3] = {
        {"--api-key", "hunter two", "<secret>"},
        {NULL, "--password=a;b c", "--password=<secret>"},
        {"--header", "X-Team: hunter", "X-Team: <secret>"},
        {"--header", "Authorization:Bearer ${T}", "Authorization:Bearer ${T}"},
        {"-e", "ANY=hunter", "ANY=<secret>"},
        {NULL, "-eANY=hunter", "-eANY=<secret>"},
        {NULL, "--env=ANY=hunter", "--env=ANY=<secret>"},
        {"-u", "me:hunter", "me:<secret>"},
        {"--secret-value", "-hunter", "<secret>"},
        {NULL, "postgres://me:p@/ss@db/app", "postgres://<secret>@db/app"},
        {NULL, "https://h/mcp?k=hunter&v=2", "https://h/mcp?k=<secret>&v=<secret>"},
        {NULL, "{\"apiKey\": \"hunter two\"}", "{\"apiKey\": \"<secret>\"}"},
        {NULL, "Server=db;Password=hunter;X=1", "Server=db;Password=<secret>;X=1"},
        {"-c", "TOKEN=hunter;run --token hunter|sh", "TOKEN=<secret>;run --token <secret>|sh"},
        {"-c", "run --token $(fetch)", "run --token $(fetch)"},
        {NULL, "ghp_aB3aB3aB3aB3aB3aB3", "<secret>"},
        {"--token", "${A:-hunter}", "<secret>${A}"},
        {"--no-auth", "/srv/files", "/srv/files"},
        {NULL, "https://h:8080/pkg@1.0", "https://h:8080/pkg@1.0"},
        {NULL, "monkey:1.0", "monkey:1.0"},
        {NULL, "image@sha256:0a1b2c3d4e5f0a1b2c3d", "image@sha256:0a1b2c3d4e5f0a1b2c3d"},
        {"-y", "@modelcontextprotocol/server-s3@1.0.0", "@modelcontextprotocol/server-s3@1.0.0"},
        {NULL, "awslabs.cloudformation2-mcp-server", "awslabs.cloudformation2-mcp-server"},
    };
    g_autoptr(Secrets) secrets = secrets_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *masked = secrets_mask_argument(secrets, cases[i][0], cases[i][1]);
        g_assert_cmpstr(masked, ==, cases[i][2]);
    }
}

static void random_words_are_hidden_but_told_apart(void)
{
    g_autoptr(Secrets) secrets = secrets_new();
    g_autofree char *first = secrets_mask(secrets, "https://h/s/Zm9vYmFy0aB3xK9qLm27/mcp");
    g_autofree char *second = secrets_mask(secrets, "https://h/s/Zm9vYmFy0aB3xK9qLm28/mcp");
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
    g_test_add_func("/project/launchers", launchers_name_their_package);
    g_test_add_func("/project/secrets", secrets_leave_arguments_and_the_rest_stays);
    g_test_add_func("/project/random-words", random_words_are_hidden_but_told_apart);
    return g_test_run();
}
