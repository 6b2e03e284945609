#include "formats/links/link_list.h"
#include "support/expect.h"

static void add_if_set(json_t *object, const char *key, const char *text)
{
    if (text)
        member_set_text(object, key, text);
}

static void expect_projects(const char *text, const char *expected)
{
    g_autoptr(LinkList) list = link_list_read(text, strlen(text), FALSE);
    g_autoptr(json_t) projects = json_array();
    for (guint i = 0; i < list->projects->len; i++) {
        const ListedProject *project = list->projects->pdata[i];
        json_t *object = json_object();
        add_if_set(object, "name", project->name);
        add_if_set(object, "about", project->description);
        add_if_set(object, "section", project->section);
        add_if_set(object, "repo", project->repo);
        add_if_set(object, "path", project->path);
        add_if_set(object, "homepage", project->homepage);
        json_array_append_new(projects, object);
    }
    expect_json(projects, expected);
}

static void items_give_name_description_and_section(void)
{
    expect_projects("# List\n\n## 🔧 Tools\n\n"
                    "- **[Alpha](https://www.GitHub.com/o/alpha.git)** - Runs on "
                    "[Beta](https://github.com/o/beta).\n"
                    "- [Gamma](https://gamma.example/) — Hosted. [Source](https://gitlab.com/o/g)\n"
                    "- [Delta][d]\n\n[d]: https://github.com/o/all/tree/main/src/delta/\n",
                    "[{'name': 'Alpha', 'about': 'Runs on Beta.', 'section': 'Tools',"
                    "  'repo': 'https://github.com/o/alpha'},"
                    " {'name': 'Gamma', 'about': 'Hosted. Source', 'section': 'Tools',"
                    "  'repo': 'https://gitlab.com/o/g', 'homepage': 'https://gamma.example/'},"
                    " {'name': 'Delta', 'section': 'Tools', 'repo': 'https://github.com/o/all',"
                    "  'path': 'src/delta'}]");
}

static void table_rows_are_projects(void)
{
    expect_projects("| # | Name | About | Code |\n|-|-|-|-|\n"
                    "| 1 | [Alpha](https://github.com/o/alpha) | Plans and acts | 12k |\n"
                    "| Beta | MIT | Writes tests | [GitHub](https://github.com/o/beta) |\n",
                    "[{'name': 'Alpha', 'about': 'Plans and acts',"
                    "  'repo': 'https://github.com/o/alpha'},"
                    " {'name': 'Beta', 'about': 'Writes tests',"
                    "  'repo': 'https://github.com/o/beta'}]");
}

static void headings_with_links_below_are_projects(void)
{
    expect_projects(
        "# List\n## All\n### Alpha\n"
        "<div><a href='https://github.com/o/alpha'><img src='b.svg'></a></div>\n"
        "<p>12 stars</p><p>An agent that plans</p>\n"
        "<p><a href='https://x.com/a'>twitter</a> | <a href='https://a.example'>website</a></p>\n\n"
        "### [Beta](https://b.example)\n#### Links\n- [GitHub](https://github.com/o/beta)\n",
        "[{'name': 'Alpha', 'about': 'An agent that plans', 'section': 'All',"
        "  'repo': 'https://github.com/o/alpha', 'homepage': 'https://a.example'},"
        " {'name': 'Beta', 'section': 'All', 'repo': 'https://github.com/o/beta',"
        "  'homepage': 'https://b.example'}]");
}

static void project_may_be_named_after_a_service(void)
{
    expect_projects("## Servers\n- [GitHub](https://github.com/o/gh) - Opens issues\n",
                    "[{'name': 'GitHub', 'about': 'Opens issues', 'section': 'Servers',"
                    "  'repo': 'https://github.com/o/gh'}]");
}

static void row_of_links_belongs_to_its_heading(void)
{
    expect_projects("### Alpha\n[bugs](https://github.com/o/a/issues) | [site](https://a.example)",
                    "[{'name': 'Alpha', 'homepage': 'https://a.example'}]");
}

static void whole_pages_are_read_without_their_frame(void)
{
    expect_projects("<!DOCTYPE html>\n<title>T</title>\n\n"
                    "    <nav><ul><li><a href='https://github.com/me/site'>Site</a></ul></nav>\n\n"
                    "    <UL><LI><A HREF=https://github.com/o/a>Caf&eacute;&nbsp;助手</A>: brews\n"
                    "    </UL><script>'<a href=https://github.com/o/no>No</a>'</script>",
                    "[{'name': 'Café 助手', 'about': 'brews', 'repo': 'https://github.com/o/a'}]");
}

static void bare_addresses_are_named_after_the_repository(void)
{
    expect_projects("https://github.com/o/alpha\r\nhttps://github.com/o/beta#readme\r\n",
                    "[{'name': 'alpha', 'repo': 'https://github.com/o/alpha'},"
                    " {'name': 'beta', 'repo': 'https://github.com/o/beta'}]");
}

static void links_that_name_no_project_are_left_out(void)
{
    expect_projects("# List\n[![Awesome](b.svg)](https://github.com/sindresorhus/awesome)\n"
                    "## Sponsors\n- [Acme](https://acme.example)\n"
                    "## More\n- [Tools](#tools)\n- [Me](https://github.com/me)\n"
                    "- [Topic](https://github.com/topics/agents)\n- [Bad](javascript:alert(1))\n"
                    "- [Report](https://github.com/me/list/issues/new)\n"
                    "```\n- [Example](https://github.com/o/example)\n```\n"
                    "<!-- [Old](https://github.com/o/old) -->\n",
                    "[]");
}

static void every_address_is_given_once(void)
{
    const char *text = "- [A](https://a.example) on [B](https://b.example)\n\nhttps://a.example";
    g_autoptr(LinkList) list = link_list_read(text, strlen(text), FALSE);
    g_assert_cmpuint(list->urls->len, ==, 2);
    g_assert_cmpstr(list->urls->pdata[1], ==, "https://b.example");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/link-list/items", items_give_name_description_and_section);
    g_test_add_func("/link-list/table-rows", table_rows_are_projects);
    g_test_add_func("/link-list/headings", headings_with_links_below_are_projects);
    g_test_add_func("/link-list/named-after-service", project_may_be_named_after_a_service);
    g_test_add_func("/link-list/row-of-links", row_of_links_belongs_to_its_heading);
    g_test_add_func("/link-list/whole-pages", whole_pages_are_read_without_their_frame);
    g_test_add_func("/link-list/bare-addresses", bare_addresses_are_named_after_the_repository);
    g_test_add_func("/link-list/no-project", links_that_name_no_project_are_left_out);
    g_test_add_func("/link-list/addresses-once", every_address_is_given_once);
    return g_test_run();
}
