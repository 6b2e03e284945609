#include "app/audit/signed_export.h"

#include "app/attestations/verify.h"
#include "app/audit/chain.h"
#include "app/publish.h"
#include "app/skills/ranking_audit.h"
#include "base/text.h"
#include "formats/json_stream.h"
#include "formats/text_file.h"
#include "rules/entry_form.h"
#include "rules/identity.h"
#include "store/entry_query.h"
#include "store/entry_store.h"

typedef struct {
    SignedExport *export;
    Hasher *digests;
    gint64 count;
} EntryCheck;

void signed_export_free(SignedExport *export)
{
    if (!export)
        return;
    json_decref(export->manifest);
    json_decref(export->ranked_manifest);
    exported_denials_free(export->denials);
    store_close(export->store);
    g_free(export);
}

static gboolean each_of(FILE *file, const char *list, JsonVisitor visit, gpointer data,
                        GError **error)
{
    return json_stream_each(file, (const char *const[]){list, NULL}, visit, data, error);
}

static gboolean take_keys(json_t *keys, G_GNUC_UNUSED gint64 line, gpointer all,
                          G_GNUC_UNUSED GError **error)
{
    json_object_update(all, keys);
    return TRUE;
}

static gboolean take_publication(json_t *publication, G_GNUC_UNUSED gint64 line, gpointer chain,
                                 GError **error)
{
    return chain_take(chain, publication, error);
}

static gboolean check_denials(FILE *file, const Chain *chain, SignedExport *export, GError **error)
{
    g_autoptr(json_t) members = json_stream_first_members(file), denials = json_object();
    if (!member_get(members, EXPORTED_DENIALS) && !member_get(export->manifest, EXPORTED_DENIALS))
        return TRUE;
    if (member_get(members, EXPORTED_DENIALS) &&
        !each_of(file, EXPORTED_DENIALS, take_keys, denials, error))
        return FALSE;
    export->denials = exported_denials_read(denials, chain->unrevoked_keys,
                                            member_text(chain->last, "digest"), error);
    return export->denials != NULL;
}

static gboolean check_chain(FILE *file, const json_t *pinned, SignedExport *export, GError **error)
{
    g_autoptr(json_t) keys = json_object();
    if (!each_of(file, "signers", take_keys, keys, error))
        return FALSE;
    g_auto(Chain) chain;
    chain_init(&chain, pinned, member_get(keys, "rotations"), member_get(keys, "revoked_keys"));
    if (!each_of(file, "publications", take_publication, &chain, error) ||
        !chain_finish(&chain, error))
        return FALSE;
    export->manifest = json_incref(member_get(chain.last, "manifest"));
    export->ranked_manifest = json_incref(chain.last_ranked);
    export->publications = member_integer(chain.last, "number", 0);
    return chain.last
               ? check_denials(file, &chain, export, error)
               : fail(error, ERROR_INPUT,
                      "the export holds no publication; run `assay publish` before exporting");
}

static gboolean take_document(SignedExport *export, const json_t *document, const char *digest,
                              GError **error)
{
    const char *id = member_text(document, "id");
    g_autoptr(Entry) entry = entry_from_json(document, NULL);
    if (!entry || !text_equal(digest_json(document).hex, digest))
        return fail(error, ERROR_CONFLICT,
                    "entry '%s': its document does not match its signed digest", id ? id : "");

    Methods methods = methods_named(member_get(export->manifest, "methods"));
    const char *difference = published_fault(&methods, document, entry);
    if (difference)
        return fail(error, ERROR_CONFLICT, "entry '%s': its %s is not what its evidence gives", id,
                    difference);
    export->recomputed += methods.lifecycle && methods.trust;
    g_autoptr(json_t) terms = entry_index_terms(entry);
    return entry_store_put(export->store, entry, terms, error);
}

static gboolean take_entry(json_t *published, G_GNUC_UNUSED gint64 line, gpointer data,
                           GError **error)
{
    EntryCheck *check = data;
    const char *digest = member_text(published, "digest");
    const json_t *document = member_get(published, "document");
    published_digests_add(check->digests, digest ? digest : "");
    check->count++;
    check->export->withheld += !document;
    return !document || take_document(check->export, document, digest, error);
}

static gboolean check_entries(FILE *file, SignedExport *export, GError **error)
{
    g_autoptr(Hasher) digests = hasher_new();
    EntryCheck check = {export, digests};
    g_autoptr(Transaction) transaction = store_begin_write(export->store, error);
    if (!transaction || !each_of(file, "entries", take_entry, &check, error))
        return FALSE;
    if (check.count != member_integer(export->manifest, "entry_count", -1) ||
        !text_equal(hasher_finish(digests).hex, member_text(export->manifest, "entries_digest")))
        return fail(error, ERROR_CONFLICT,
                    "publication %" G_GINT64_FORMAT
                    ": its entries are not the ones that were signed",
                    export->publications);
    return transaction_commit(transaction, error);
}

SignedExport *signed_export_open(const char *path, const json_t *key_paths, GError **error)
{
    g_autoptr(json_t) pinned = pinned_keys_read(key_paths, error);
    if (!pinned)
        return NULL;
    if (json_array_size(pinned) == 0)
        return fail_null(error, ERROR_INPUT,
                         "an export is checked against a pinned key: give --key FILE, as `assay "
                         "attestation key` prints it");

    g_autofree char *name = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(path, SIGNED_EXPORT_FILE, NULL)
                                : g_strdup(path);
    g_autoptr(FILE) file = text_file_open(name, error);
    if (!file)
        return NULL;
    g_autoptr(json_t) members = json_stream_first_members(file);
    if (!member_get(members, "signers") || !member_get(members, "publications") ||
        !member_get(members, "entries"))
        return fail_null(error, ERROR_INPUT, "%s is not an export's list of publications", name);

    g_autoptr(SignedExport) export = g_new0(SignedExport, 1);
    export->store = store_open("", error);
    if (!export->store || !check_chain(file, pinned, export, error) ||
        !check_entries(file, export, error))
        return NULL;
    return g_steal_pointer(&export);
}

static gboolean add_document(Entry *entry, gpointer documents, G_GNUC_UNUSED GError **error)
{
    json_array_append_new(documents, published_document(entry));
    return TRUE;
}

gboolean signed_export_check_ranking(const SignedExport *export, const char *folder, GError **error)
{
    if (!export->ranked_manifest)
        return TRUE;
    g_autoptr(json_t) skills = export->ranked_manifest == export->manifest ? json_array() : NULL;
    return (!skills ||
            entry_query_each(export->store, &(EntryQuery){.kind = KIND_SKILL, .sort = SORT_ID},
                             add_document, skills, error)) &&
           ranking_audit_export(folder, export->ranked_manifest, skills, error);
}
