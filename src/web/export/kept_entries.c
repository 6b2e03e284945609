#include "web/export/kept_entries.h"

#include "base/file.h"
#include "base/json_write.h"
#include "base/text.h"
#include "rules/entry_document.h"
#include "rules/reviews/review_axis.h"
#include "store/changes.h"
#include "store/publication_store.h"
#include "view/badge/badge.h"
#include "view/entry_verdict.h"
#include "view/local_time.h"
#include "view/sections.h"
#include "web/export/site_folder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

/* A line for each entry: its id, a space and its note. */
#define NOTES_NAME ".assay-export-entries"

struct KeptEntries {
    char *folder;
    char *path;
    Digest circumstances;
    json_t *earlier; /* the text of each note, by id */
    gint64 earlier_at;
    GString *lines;
    GMutex lock;
};

static gint64 modified_at(const GStatBuf *file)
{
    return file->st_mtim.tv_sec * G_USEC_PER_SEC + file->st_mtim.tv_nsec / 1000;
}

/* What bears on every entry's files. With the day in it, no page is older than its export's day. */
static gboolean digest_circumstances(App *app, Digest *digest, GError **error)
{
    StorePlace place;
    Horizon horizon;
    if (!changes_place(app->store, &place, error) || !horizon_get(app->store, &horizon, error))
        return FALSE;
    GStatBuf program = {0};
    g_stat("/proc/self/exe", &program);
    g_autoptr(json_t) all =
        json_pack("[s, I, s, s, o]", ASSAY_VERSION, (json_int_t)modified_at(&program),
                  place.shared.hex, site_day(app, app_now(app)).text, horizon_to_json(&horizon));
    g_autoptr(GPtrArray) settings = settings_definitions();
    for (guint i = 0; i < settings->len; i++)
        json_array_append_new(
            all, json_text(settings_text(app->settings, ((Setting *)settings->pdata[i])->key)));
    *digest = digest_json(all);
    return TRUE;
}

static void read_earlier(KeptEntries *kept)
{
    g_autoptr(FILE) file = fopen(kept->path, "re");
    GStatBuf status;
    if (!file || fstat(fileno(file), &status) != 0)
        return;
    kept->earlier_at = modified_at(&status);
    g_autofree char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        const char *space = strchr(line, ' ');
        if (space)
            json_object_setn_new(kept->earlier, line, (size_t)(space - line),
                                 json_string(space + 1));
    }
}

KeptEntries *kept_entries_open(App *app, const char *folder, GError **error)
{
    g_autoptr(KeptEntries) kept = g_new(KeptEntries, 1);
    *kept = (KeptEntries){g_strdup(folder), g_build_filename(folder, NOTES_NAME, NULL),
                          .earlier = json_object(), .lines = g_string_new(NULL)};
    g_mutex_init(&kept->lock);
    read_earlier(kept);
    if (g_unlink(kept->path) != 0 && errno != ENOENT)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot write %s: %s", kept->path,
                         g_strerror(errno));
    return digest_circumstances(app, &kept->circumstances, error) ? g_steal_pointer(&kept) : NULL;
}

void kept_entries_free(KeptEntries *kept)
{
    if (!kept)
        return;
    g_free(kept->folder);
    g_free(kept->path);
    json_decref(kept->earlier);
    g_string_free(kept->lines, TRUE);
    g_mutex_clear(&kept->lock);
    g_free(kept);
}

/* Its history follows from its last row. The rest may also change with the clock, the policy or
 * other entries, so it is worked out afresh. */
static gboolean take_fingerprint(const KeptEntries *kept, App *app, const Entry *entry,
                                 Digest *fingerprint, GError **error)
{
    json_t *sections = entry_sections_build(app, entry, error);
    if (!sections)
        return FALSE;
    RuleContext rules = app_rule_context(app);
    g_autoptr(json_t) document = entry_document(entry, &rules);
    g_autoptr(json_t) ruling = entry_verdict(app, document);
    g_autoptr(json_t) shown =
        json_pack("[s, I, o, O, O?, O?]", kept->circumstances.hex, (json_int_t)entry->last_row,
                  sections, document, member_get(ruling, "verdict"), member_get(ruling, "reasons"));
    g_autofree char *text = json_write(shown, JSON_STYLE_COMPACT);
    *fingerprint = digest_text(text);
    return TRUE;
}

/* A review's pages tell of other entries, and whose badge "ID-grade" is depends on whether ID is
 * taken. */
static gboolean rests_on_others(const Entry *entry)
{
    return entry_review(entry) || g_str_has_suffix(entry->id, GRADE_BADGE_ENDING);
}

static gboolean files_are_untouched(const KeptEntries *kept, json_t *files)
{
    const char *name;
    json_t *bytes;
    json_object_foreach(files, name, bytes) {
        g_autofree char *path = g_build_filename(kept->folder, name, NULL);
        GStatBuf file;
        if (!site_file_name_is_safe(name) || g_lstat(path, &file) != 0 ||
            file.st_size != json_integer_value(bytes) || modified_at(&file) > kept->earlier_at)
            return FALSE;
    }
    return TRUE;
}

json_t *kept_entries_note(const KeptEntries *kept, App *app, const Entry *entry, GError **error)
{
    Digest fingerprint;
    if (!take_fingerprint(kept, app, entry, &fingerprint, error))
        return NULL;
    const char *text = rests_on_others(entry) ? NULL : member_text(kept->earlier, entry->id);
    g_autoptr(json_t) note = text ? json_parse(text, -1, NULL) : NULL;
    if (text_equal(member_text(note, "fingerprint"), fingerprint.hex) &&
        files_are_untouched(kept, member_get(note, "files")))
        return g_steal_pointer(&note);
    return json_pack("{s:s, s:{}, s:{}}", "fingerprint", fingerprint.hex, "files", "links");
}

void kept_entries_add(KeptEntries *kept, const char *id, const json_t *note)
{
    g_autofree char *text = json_write(note, JSON_STYLE_COMPACT);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept->lock);
    g_string_append_printf(kept->lines, "%s %s\n", id, text);
}

gboolean kept_entries_save(const KeptEntries *kept, GError **error)
{
    return g_file_set_contents_full(kept->path, kept->lines->str, (gssize)kept->lines->len,
                                    G_FILE_SET_CONTENTS_NONE, 0666, error);
}
