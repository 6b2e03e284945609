#include "app/reviews/evidence.h"

#include "app/credentials.h"
#include "app/reviews/draft.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/text.h"
#include "store/blob_store.h"
#include "store/reviews/review_store.h"

#include <string.h>

#define KIND_TRANSCRIPT "transcript"

typedef struct {
    const char *magic; /* found at `offset`; NULL to go by the extension */
    size_t offset;
    const char *extension, *media_type, *kind;
} FileType;

/* Anything else is served as a download, so that no attached page or script runs on this site. */
static const FileType file_types[] = {
    {"\x89PNG", 0, ".png", "image/png", "screenshot"},
    {"\xFF\xD8\xFF", 0, ".jpg", "image/jpeg", "screenshot"},
    {"GIF8", 0, ".gif", "image/gif", "recording"},
    {"ftypqt", 4, ".mov", "video/quicktime", "recording"},
    {"ftyp", 4, ".mp4", "video/mp4", "recording"},
    {"\x1A\x45\xDF\xA3", 0, ".webm", "video/webm", "recording"},
    {NULL, 0, ".cast", "application/x-asciicast", "recording"},
    {NULL, 0, ".json", "application/json", "file"},
    {NULL, 0, ".txt", "text/plain; charset=utf-8", "file"},
    {NULL, 0, ".log", "text/plain; charset=utf-8", "file"},
};
static const FileType other_type = {NULL, 0, ".bin", "application/octet-stream", "file"};
static const FileType transcript_type = {NULL, 0, ".json", "application/json", KIND_TRANSCRIPT};
static const FileType sidecar_type = {NULL, 0, C2PA_SIDECAR_SUFFIX, C2PA_MEDIA_TYPE, NULL};

static const FileType *type_of(const char *name, GBytes *file)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(file, &size);
    for (const FileType *type = file_types; type < file_types + G_N_ELEMENTS(file_types); type++) {
        if (type->magic ? size >= type->offset + strlen(type->magic) &&
                              memcmp(bytes + type->offset, type->magic, strlen(type->magic)) == 0
                        : g_str_has_suffix(name, type->extension))
            return type;
    }
    return &other_type;
}

static json_t *store_file(App *app, GBytes *file, const FileType *type, GError **error)
{
    Digest digest;
    if (!blob_put(app->store, g_bytes_get_data(file, NULL), g_bytes_get_size(file), &digest, error))
        return NULL;
    return json_pack("{s:s, s:s, s:s, s:I}", "sha256", digest.hex, "extension", type->extension,
                     "media_type", type->media_type, "bytes", (json_int_t)g_bytes_get_size(file));
}

static json_t *store_item(App *app, const char *name, const FileType *type, GBytes *file,
                          GBytes *sidecar, const C2paReport *report, GError **error)
{
    g_autoptr(json_t) item = store_file(app, file, type, error);
    if (!item)
        return NULL;
    member_set_text(item, "name", name);
    member_set_text(item, "kind", type->kind);
    member_set(item, "c2pa", c2pa_report_json(report));
    member_set_text(member_get(item, "c2pa"), "meaning", c2pa_state_meaning(report->state));
    if (sidecar && report->is_sidecar) {
        member_set(item, "sidecar", store_file(app, sidecar, &sidecar_type, error));
        if (!member_get(item, "sidecar"))
            return NULL;
    }
    return g_steal_pointer(&item);
}

/* A data folder without a certificate makes one, which on one machine of several would put an
 * unknown name under the registry's evidence. */
static gboolean check_certificate(App *app, GError **error)
{
    g_autofree char *path = app_path(app, GENERATED_CERTIFICATE_FILE);
    if (!store_is_postgres(app->store) || settings_text(app->settings, "c2pa.certificate_file") ||
        g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(SigningKey) key = app_signing_key(app, error);
    if (key)
        app_notice(app, "making the certificate %s; copy it to each machine that attaches evidence",
                   path);
    return key != NULL;
}

static json_t *sign_and_store(App *app, const char *name, const FileType *type, GBytes *file,
                              GError **error)
{
    if (!check_certificate(app, error))
        return NULL;
    Instant now = app_now(app);
    C2paStatement statement = {name, type == &transcript_type ? C2PA_SOURCE_DATA : NULL, now};
    g_autoptr(C2paSigner) signer = credentials_signer(app->settings, app->data_dir, now, error);
    g_autoptr(GBytes) made = signer ? c2pa_sign(signer, file, &statement, error) : NULL;
    if (!made)
        return NULL;
    GBytes *sidecar = c2pa_can_embed(file) ? NULL : made;
    GBytes *content = sidecar ? file : made;
    g_autoptr(C2paReport) report = credentials_verify(app->settings, content, sidecar, now, error);
    return report ? store_item(app, name, type, content, sidecar, report, error) : NULL;
}

static json_t *item_for_path(App *app, const char *path, GError **error)
{
    g_autoptr(GBytes) file = file_read(path, MAX_EVIDENCE_BYTES, error);
    if (!file)
        return NULL;
    if (g_bytes_get_size(file) == 0)
        return fail_null(error, ERROR_INPUT, "%s is empty", path);
    g_autofree char *sidecar_path = g_strconcat(path, C2PA_SIDECAR_SUFFIX, NULL);
    g_autoptr(GBytes) sidecar = NULL;
    if (g_file_test(sidecar_path, G_FILE_TEST_EXISTS) &&
        !(sidecar = file_read(sidecar_path, MAX_EVIDENCE_BYTES, error)))
        return NULL;

    g_autofree char *name = g_filename_display_basename(path);
    const FileType *type = type_of(name, file);
    g_autoptr(C2paReport) report =
        credentials_verify(app->settings, file, sidecar, app_now(app), error);
    if (!report)
        return NULL;
    json_t *item = report->state == C2PA_UNSIGNED
                       ? sign_and_store(app, name, type, file, error)
                       : store_item(app, name, type, file, sidecar, report, error);
    if (!item)
        g_prefix_error(error, "%s: ", path);
    return item;
}

static gboolean is_transcript(const json_t *item)
{
    return text_equal(member_text(item, "kind"), KIND_TRANSCRIPT);
}

static gboolean remove_item(json_t *evidence, const char *name, gboolean transcript)
{
    for (size_t i = 0; i < json_array_size(evidence); i++) {
        const json_t *item = json_array_get(evidence, i);
        if (text_equal(member_text(item, "name"), name) && is_transcript(item) == transcript)
            return json_array_remove(evidence, i) == 0;
    }
    return FALSE;
}

json_t *evidence_attach(App *app, const char *entry_id, const char *const *paths,
                        const char *caption, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) gathered = transaction ? draft_gathered(app, entry_id, error) : NULL;
    if (!gathered)
        return NULL;
    g_autoptr(json_t) items = json_array();
    json_t *evidence = member_get(gathered, "evidence");
    for (; *paths; paths++) {
        g_autoptr(json_t) item = item_for_path(app, *paths, error);
        if (!item)
            return NULL;
        member_set_text(item, "caption", caption);
        if (remove_item(evidence, member_text(item, "name"), FALSE))
            app_notice(app, "%s replaces the earlier file of that name", *paths);
        json_array_append(evidence, item);
        json_array_append(items, item);
    }
    return draft_store_put(app->store, entry_id, gathered, error) &&
                   transaction_commit(transaction, error)
               ? g_steal_pointer(&items)
               : NULL;
}

gboolean evidence_detach(App *app, const char *entry_id, const char *name, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) gathered = transaction ? draft_gathered(app, entry_id, error) : NULL;
    if (!gathered)
        return FALSE;
    if (!remove_item(member_get(gathered, "evidence"), name, FALSE))
        return fail(error, ERROR_NOT_FOUND, "no attached file is named '%s'", name);
    return draft_store_put(app->store, entry_id, gathered, error) &&
           transaction_commit(transaction, error);
}

gboolean evidence_add_transcript(App *app, json_t *gathered, const char *name,
                                 const json_t *transcript, Digest *digest, GError **error)
{
    char *text = json_write(transcript, JSON_STYLE_PRETTY);
    g_autoptr(GBytes) file = g_bytes_new_take(text, strlen(text));
    json_t *item = sign_and_store(app, name, &transcript_type, file, error);
    if (!item)
        return FALSE;
    g_strlcpy(digest->hex, member_text(item, "sha256"), sizeof digest->hex);
    remove_item(member_get(gathered, "evidence"), name, TRUE);
    json_array_append_new(member_get(gathered, "evidence"), item);
    return TRUE;
}
