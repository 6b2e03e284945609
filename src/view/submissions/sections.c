/* What pages say of a submission's standing. */
#include "view/sections.h"

#include "app/find.h"
#include "app/vouch.h"
#include "base/message.h"
#include "base/translatable.h"
#include "rules/submissions/domain.h"
#include "rules/submissions/listing.h"
#include "rules/submissions/lookalike.h"
#include "rules/submissions/similar_names.h"
#include "view/page.h"

/* Those of the matched entries that are public now. */
static json_t *resembled_entries(App *app, const json_t *warning, GError **error)
{
    g_autoptr(json_t) others = json_array();
    size_t i;
    json_t *match;
    json_array_foreach(member_get(warning, "matches"), i, match) {
        if (!member_text(match, "id"))
            continue;
        g_autoptr(GError) absence = NULL;
        g_autoptr(Entry) other = find_public_entry(app, member_text(match, "id"), &absence);
        if (!other && error_code(absence) != ERROR_NOT_FOUND) {
            g_propagate_error(error, g_steal_pointer(&absence));
            return NULL;
        }
        if (other) {
            json_t *shown = json_copy(match);
            member_set_text(shown, "name", entry_name(other));
            json_array_append_new(others, shown);
        }
    }
    return g_steal_pointer(&others);
}

static gboolean build_submission(App *app, const Entry *entry, json_t **context, GError **error)
{
    if (!entry->is_submission)
        return TRUE;
    g_autoptr(json_t) warning = lookalike_warning(entry);
    json_t *resembled = resembled_entries(app, warning, error);
    if (!resembled)
        return FALSE;

    *context = json_pack("{s:s?, s:b, s:b, s:O?, s:o}", "domain", entry_claim(entry, CLAIM_DOMAIN),
                         "has_links", entry_has_links(entry), "link_confirmed",
                         entry->link_confirmed, "lookalike", warning, "resembled", resembled);
    return TRUE;
}

static void explain_submission(const json_t *context, json_t *lines)
{
    const json_t *warning = member_get(context, "lookalike");
    lines_add(lines, "Submission: by whoever controls %s%s", member_text(context, "domain"),
              warning ? "; flagged as a look-alike" : "");
    if (member_is_true(context, "has_links") && !member_is_true(context, "link_confirmed"))
        lines_add(lines, "Its repository and packages lend it nothing until they point back "
                         "at that domain, or `assay link` confirms them.");
    if (warning)
        lines_add(lines, "%s. %s", member_text(warning, "title"), member_text(warning, "remedy"));
}

const EntrySection submission_section = {
    .name = "submission",
    .order = 5,
    .template_name = "entry-submission",
    .build = build_submission,
    .explain = explain_submission,
};

static json_t *build_submission_method(G_GNUC_UNUSED App *app)
{
    return json_pack("{s:s, s:o, s:i, s:i}", "challenge_path", CHALLENGE_PATH, "nonce_life",
                     message_duration(NONCE_VALID_SECONDS), "slip_letters", LOOKALIKE_SLIP_LETTERS,
                     "change_letters", LOOKALIKE_CHANGE_LETTERS);
}

const MethodSection submission_method = {"self-registration", N_("Self-registration"), 36,
                                         "method-submission", build_submission_method};

const NavLink submit_link = {N_("Submit"), "/submit", .order = 5, .in_footer = TRUE};
