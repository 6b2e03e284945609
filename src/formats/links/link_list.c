#include "formats/links/link_list.h"

#include "base/text.h"
#include "formats/links/blocks.h"

#define LONGEST_NAME 100
#define LONGEST_DESCRIPTION 500
#define HEADING_LEVELS 6

/* A link that begins this near the start of its block is the block's subject. */
#define LONGEST_LEAD_IN 40

typedef struct {
    LinkList *list;
    char *headings[HEADING_LEVELS + 1]; /* by level: those that enclose the present block */
    ListedProject *headed; /* what the last heading names, if links below bear it out */
    int aside_level;       /* of the heading that began an aside, or 0 */
} Reading;

static void project_free(gpointer data)
{
    ListedProject *project = data;
    g_free(project->name);
    g_free(project->description);
    g_free(project->section);
    g_free(project->repo);
    g_free(project->path);
    g_free(project->homepage);
    g_free(project);
}

void link_list_free(LinkList *list)
{
    g_free(list->title);
    g_ptr_array_unref(list->projects);
    g_ptr_array_unref(list->urls);
    g_free(list);
}

static gboolean slug_is_one_of(const char *text, const char *const *slugs)
{
    g_autofree char *slug = text_slug(text);
    return g_strv_contains(slugs, slug);
}

static gboolean labels_homepage(const char *label)
{
    static const char *const slugs[] = {"website",   "web", "site", "homepage",
                                        "home-page", "url", "link", NULL};
    return slug_is_one_of(label, slugs);
}

/* A label or heading that says what lies behind it, but not whose it is. */
static gboolean is_generic(const char *label)
{
    static const char *const slugs[] = {
        "",      "github",      "gitlab",        "repo",     "repository",   "source",
        "code",  "source-code", "github-repo",   "docs",     "paper",        "demo",
        "video", "youtube",     "twitter",       "discord",  "linkedin",     "blog",
        "here",  "links",       "documentation", "category", "announcement", "github-profile",
        "slack", "tweet",       "description",   "features", "read-more",    NULL};
    return slug_is_one_of(label, slugs) || labels_homepage(label);
}

/* A section about the list itself. */
static gboolean is_aside(const char *heading)
{
    static const char *const slugs[] = {
        "sponsors",      "sponsor",          "contents",        "table-of-contents",
        "contributing",  "contributors",     "contribute",      "license",
        "licence",       "star-history",     "credits",         "thanks",
        "contributions", "acknowledgements", "acknowledgments", NULL};
    return slug_is_one_of(heading, slugs);
}

static gboolean is_forge(const char *host)
{
    static const char *const hosts[] = {"github.com", "gitlab.com", "codeberg.org", "bitbucket.org",
                                        NULL};
    return g_strv_contains(hosts, host);
}

/* Where a forge's own pages stand in the place of an owner. */
static gboolean is_forge_page(const char *owner)
{
    static const char *const names[] = {
        "topics", "sponsors", "orgs",        "users",   "features", "marketplace",      "apps",
        "search", "trending", "collections", "explore", "settings", "user-attachments", NULL};
    return slug_is_one_of(owner, names);
}

static gboolean is_social(const char *host)
{
    static const char *const hosts[] = {
        "twitter.com", "x.com",      "linkedin.com", "youtube.com",    "youtu.be",  "discord.gg",
        "discord.com", "reddit.com", "t.me",         "img.shields.io", "arxiv.org", "awesome.re",
        NULL};
    return g_strv_contains(hosts, host);
}

/* `parts` is the path of a page on a forge. Issues, forks and the like do not name a project. */
static void take_repo(ListedProject *project, const char *host, char **parts)
{
    if (project->repo || !parts[0] || text_is_empty(parts[1]) || is_forge_page(parts[0]))
        return;
    char **rest = parts + (text_equal(parts[2], "-") ? 3 : 2);
    gboolean is_inside =
        text_equal(rest[0], "tree") || text_equal(rest[0], "blob") || text_equal(rest[0], "src");
    if (!text_is_empty(rest[0]) && !is_inside)
        return;

    if (g_str_has_suffix(parts[1], ".git"))
        parts[1][strlen(parts[1]) - strlen(".git")] = '\0';
    project->repo = g_strdup_printf("https://%s/%s/%s", host, parts[0], parts[1]);
    if (is_inside && rest[1] && !text_is_empty(rest[2])) {
        project->path = g_strjoinv("/", rest + 2);
        if (g_str_has_suffix(project->path, "/"))
            project->path[strlen(project->path) - 1] = '\0';
    }
}

static void take_link(ListedProject *project, const char *url, gboolean may_be_homepage)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    if (!uri || !g_uri_get_host(uri))
        return;
    g_autofree char *lower = g_ascii_strdown(g_uri_get_host(uri), -1);
    const char *host = lower + (g_str_has_prefix(lower, "www.") ? strlen("www.") : 0);
    if (is_forge(host)) {
        const char *path = g_uri_get_path(uri);
        g_auto(GStrv) parts = g_strsplit(path + strspn(path, "/"), "/", -1);
        take_repo(project, host, parts);
    } else if (may_be_homepage && !project->homepage && !is_social(host)) {
        project->homepage = g_strdup(url);
    }
}

/* From the first letter or digit on, which drops emoji and the dash after a name; NULL if there is
 * none. The caller frees. */
static char *tidy(const char *start, const char *end, size_t longest)
{
    const char *first = start;
    while (first < end && !g_unichar_isalnum(g_utf8_get_char(first)))
        first = g_utf8_next_char(first);
    if (first >= end)
        return NULL;
    while (first > start && strchr("@.(['\"", first[-1]))
        first--;
    while (strchr(" \n:-|(", end[-1]))
        end--;
    g_autofree char *part = g_strndup(first, (size_t)(end - first));
    g_autofree char *trimmed = text_trim(g_strdelimit(part, "\n", ' '));
    return text_shorten(trimmed, longest);
}

static char *link_label(const Block *block, const BlockLink *link)
{
    char *label = tidy(block->text->str + link->start, block->text->str + link->end, LONGEST_NAME);
    return label ? label : g_strdup("");
}

/* Lists put counts and dates on lines or in cells of their own, so the longest one describes. */
static void take_description(ListedProject *project, const char *text)
{
    while (*text) {
        const char *end = text + strcspn(text, "\n");
        g_autofree char *line = tidy(text, end, LONGEST_DESCRIPTION);
        if (line && !is_generic(line) && !text_is_web_url(line) &&
            (!project->description || strlen(line) > strlen(project->description))) {
            g_free(project->description);
            project->description = g_steal_pointer(&line);
        }
        text = *end ? end + 1 : end;
    }
}

/* Takes the links labelled "GitHub", "website" or with a badge. */
static void take_generic_links(ListedProject *project, const Block *block)
{
    for (guint i = 0; i < block->links->len; i++) {
        const BlockLink *link = &g_array_index(block->links, BlockLink, i);
        g_autofree char *label = link_label(block, link);
        if (is_generic(label))
            take_link(project, link->url, labels_homepage(label));
    }
}

static ListedProject *project_new(const Reading *reading, int below_level, char *name)
{
    ListedProject *project = g_new0(ListedProject, 1);
    project->name = name;
    for (int level = below_level - 1; level > 1 && !project->section; level--)
        project->section = g_strdup(reading->headings[level]);
    return project;
}

/* Takes the project, and says whether it had enough to be listed. */
static gboolean add_project(Reading *reading, ListedProject *project)
{
    if (!project->repo && !project->homepage) {
        project_free(project);
        return FALSE;
    }
    if (!project->name || text_is_web_url(project->name)) {
        g_free(project->name);
        const char *address = project->path ? project->path : project->repo;
        project->name =
            address ? g_path_get_basename(address) : g_strdup(strstr(project->homepage, "//") + 2);
    }
    g_ptr_array_add(reading->list->projects, project);
    return TRUE;
}

static void end_heading(Reading *reading)
{
    if (reading->headed)
        add_project(reading, g_steal_pointer(&reading->headed));
}

static void read_heading(Reading *reading, const Block *block)
{
    g_autofree char *title =
        tidy(block->text->str, block->text->str + block->text->len, LONGEST_NAME);
    if (!title || is_generic(title))
        return;
    end_heading(reading);
    gboolean is_title = !reading->list->title && block->level == 1;
    if (!reading->list->title)
        reading->list->title = g_strdup(title);
    if (reading->aside_level == 0 || block->level <= reading->aside_level)
        reading->aside_level = is_aside(title) ? block->level : 0;
    for (int level = block->level; level <= HEADING_LEVELS; level++)
        g_clear_pointer(&reading->headings[level], g_free);
    reading->headings[block->level] = g_strdup(title);
    if (is_title || reading->aside_level > 0)
        return;

    reading->headed = project_new(reading, block->level, g_steal_pointer(&title));
    for (guint i = 0; i < block->links->len; i++) {
        const BlockLink *link = &g_array_index(block->links, BlockLink, i);
        take_link(reading->headed, link->url, link->end > link->start);
    }
}

static const BlockLink *first_labelled_link(const Block *block)
{
    for (guint i = 0; i < block->links->len; i++) {
        const BlockLink *link = &g_array_index(block->links, BlockLink, i);
        if (link->end > link->start)
            return link;
    }
    return NULL;
}

static gboolean has_own_address(const ListedProject *project)
{
    return project && (project->repo || project->homepage);
}

/* The words before a link, unless they only number the item or announce the link. The caller
 * frees. */
static char *lead_in_of(const Block *block, const BlockLink *link)
{
    const char *text = block->text->str;
    g_autofree char *words = tidy(text, text + link->start, LONGEST_DESCRIPTION);
    gboolean says_nothing =
        !words || is_generic(words) || strspn(words, "0123456789.") == strlen(words);
    return says_nothing ? NULL : g_steal_pointer(&words);
}

/* "Slack" and "GitHub" are also the names of servers, as in "[Slack](url) - Reads channels". */
static gboolean label_is_name(const Block *block, const BlockLink *link, const char *label,
                              const char *lead_in)
{
    if (!is_generic(label))
        return !lead_in || !text_is_web_url(label);
    const BlockLink *next = link + 1;
    gboolean is_last = next == &g_array_index(block->links, BlockLink, block->links->len);
    const char *text = block->text->str;
    g_autofree char *about =
        tidy(text + link->end, text + (is_last ? block->text->len : next->start), LONGEST_NAME);
    return *label && !lead_in && block->type == BLOCK_ITEM && about;
}

/* Where the name ends in "Name: description [GitHub](url)". */
static const char *end_of_leading_name(const char *text, const BlockLink *link)
{
    const char *end = text + MIN(strcspn(text, ":\n("), link->start);
    const char *dash = g_strstr_len(text, end - text, " - ");
    return dash ? dash : end;
}

static gboolean read_project(Reading *reading, const Block *block)
{
    const BlockLink *link = first_labelled_link(block);
    if (!link)
        return FALSE;
    const char *text = block->text->str;
    g_autofree char *label = link_label(block, link);
    g_autofree char *lead_in = lead_in_of(block, link);
    gboolean is_named = label_is_name(block, link, label, lead_in);
    const char *name_end = is_named ? text + link->end : end_of_leading_name(text, link);
    if (is_named ? lead_in && (block->type != BLOCK_ITEM || strlen(lead_in) > LONGEST_LEAD_IN)
                 : !lead_in || name_end - text > LONGEST_LEAD_IN)
        return FALSE;

    char *name = is_named ? g_steal_pointer(&label) : tidy(text, name_end, LONGEST_NAME);
    ListedProject *project = project_new(reading, HEADING_LEVELS + 1, name);
    /* Prose, and the notes under a project's own heading, link to all sorts of sites. */
    take_link(project, link->url,
              block->type == BLOCK_ITEM && !(is_named && lead_in) &&
                  !has_own_address(reading->headed));
    /* A line such as "issue tracker | website" belongs to the heading above it. */
    if (block->type == BLOCK_ITEM || has_own_address(project))
        take_generic_links(project, block);
    take_description(project, name_end);
    return add_project(reading, project);
}

static void read_block(Reading *reading, const Block *block)
{
    if (block->type == BLOCK_HEADING) {
        read_heading(reading, block);
        return;
    }
    if (reading->aside_level > 0)
        return;
    ListedProject *headed = reading->headed;
    gboolean is_about_headed = has_own_address(headed) && block->type == BLOCK_PARAGRAPH;
    if (!is_about_headed && read_project(reading, block)) {
        /* A heading with projects below it, and no address of its own, is a category. */
        if (!has_own_address(headed))
            g_clear_pointer(&reading->headed, project_free);
    } else if (headed) {
        take_generic_links(headed, block);
        if (block->links->len == 0)
            take_description(headed, block->text->str);
    }
}

static void add_urls(LinkList *list, GTree *seen, const Block *block)
{
    for (guint i = 0; i < block->links->len; i++) {
        char *url = g_array_index(block->links, BlockLink, i).url;
        if (g_tree_lookup(seen, url))
            continue;
        g_tree_insert(seen, url, url);
        g_ptr_array_add(list->urls, g_strdup(url));
    }
}

LinkList *link_list_new(void)
{
    LinkList *list = g_new0(LinkList, 1);
    list->projects = g_ptr_array_new_with_free_func(project_free);
    list->urls = g_ptr_array_new_with_free_func(g_free);
    return list;
}

LinkList *link_list_read(const char *text, size_t length, gboolean is_html)
{
    LinkList *list = link_list_new();
    g_autoptr(GPtrArray) blocks = blocks_read(text, length, is_html);
    g_autoptr(GTree) seen = g_tree_new((GCompareFunc)strcmp);
    Reading reading = {.list = list};
    for (guint i = 0; i < blocks->len; i++) {
        add_urls(list, seen, blocks->pdata[i]);
        read_block(&reading, blocks->pdata[i]);
    }
    end_heading(&reading);
    for (int level = 0; level <= HEADING_LEVELS; level++)
        g_free(reading.headings[level]);
    return list;
}
