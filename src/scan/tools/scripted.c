#include "scan/tools/scripted.h"

#include "base/text.h"
#include "formats/releases/declared_tools.h"
#include "scan/pattern.h"
#include "scan/tools/poisoning.h"

#include <string.h>

/* Its line, or 0. */
static guint line_with(const SkillFile *file, const char *words)
{
    size_t length;
    const char *text = g_bytes_get_data(file->bytes, &length);
    const char *at = length ? memmem(text, length, words, strlen(words)) : NULL;
    guint line = at ? 1 : 0;
    for (; at && text < at; text++)
        line += *text == '\n';
    return line;
}

static gboolean is_server(const SkillFile *file)
{
    static const char *const endings[] = {".py", ".js", ".mjs", ".cjs", ".ts", ".mts", NULL};
    const char *ending = strrchr(file->path, '.');
    return file->kind == CONTENT_TEXT && ending && g_strv_contains(endings, ending) &&
           (line_with(file, "FastMCP") || line_with(file, "mcp.server") ||
            line_with(file, "@modelcontextprotocol/"));
}

/* From a place such as "tools/add/description" to where a script first names that tool. */
static void move_to_script(Finding *finding, const GPtrArray *servers)
{
    g_auto(GStrv) place = g_strsplit(finding->file, "/", 3);
    const SkillFile *file = servers->pdata[0];
    guint line = 0;
    for (guint i = 0; i < servers->len && !line && place[0] && place[1]; i++)
        if ((line = line_with(servers->pdata[i], place[1])))
            file = servers->pdata[i];
    g_free(finding->file);
    finding->file = g_strdup(file->path);
    finding->line = MAX(line, 1);
    for (guint i = 0; finding->path && i < finding->path->len; i++) {
        PathStep *step = finding->path->pdata[i];
        g_free(step->file);
        step->file = g_strdup(file->path);
        step->line = finding->line;
    }
}

/* Patterns have already read the script as text. */
static gboolean is_known(const Finding *finding, const GPtrArray *found, guint count)
{
    for (guint i = 0; i < count; i++) {
        const Finding *other = found->pdata[i];
        if (text_equal(other->rule, finding->rule) && text_equal(other->file, finding->file) &&
            other->severity >= finding->severity)
            return TRUE;
    }
    return FALSE;
}

void scripted_tools_scan(const Scanner *scanner, const GPtrArray *files, GPtrArray *gaps,
                         GPtrArray *found)
{
    g_autoptr(GPtrArray) servers = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++)
        if (is_server(files->pdata[i]))
            g_ptr_array_add(servers, files->pdata[i]);
    if (servers->len == 0)
        return;

    g_autoptr(DeclaredTools) declared = declared_tools_read(files, NULL);
    g_autoptr(json_t) survey =
        json_pack("{s:O, s:s*}", "tools", declared->tools, "instructions", declared->instructions);
    g_autoptr(GPtrArray) findings = findings_new();
    if (!poisoning_scan(scanner, survey, findings))
        gaps_add(gaps, ((const SkillFile *)servers->pdata[0])->path, "%s", OUT_OF_TIME);
    for (guint i = 0, count = found->len; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        move_to_script(finding, servers);
        if (finding->severity >= SEVERITY_HIGH && !is_known(finding, found, count))
            g_ptr_array_add(found, finding_copy(finding));
    }
}
