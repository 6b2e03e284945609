/* Lists of projects in Markdown or HTML, feeds, and listing requests. */
#include "target.h"

#include "formats/feed.h"
#include "formats/links/link_list.h"
#include "formats/listing_request.h"

static void read_list(const char *text, gboolean is_html)
{
    g_autoptr(LinkList) list = link_list_read(text, strlen(text), is_html);
    for (guint i = 0; i < list->projects->len; i++) {
        const ListedProject *project = list->projects->pdata[i];
        g_assert_true(project->repo || project->homepage);
        const char *texts[] = {project->name, project->description, project->section,
                               project->repo, project->path,        project->homepage};
        for (size_t t = 0; t < G_N_ELEMENTS(texts); t++)
            check_text(g_strdup(texts[t]));
    }
}

static void run(const FuzzInput *input)
{
    read_list(input->text, FALSE);
    read_list(input->text, TRUE);
    feed_is_likely(input->bytes, input->length);
    check_json(feed_read(input->bytes, input->length, NULL));
    check_json(listing_request_read(input->text, NULL));
}

const FuzzTarget list_target = {"list", run};
