/* What the record says of a skill: its rows, and the state of the heat axis that they fold into. */
#pragma once

#include "base/digest.h"
#include "rules/axis.h"
#include "rules/skills/skill_facts.h"

#define HEAT_AXIS "heat"

/* The content as it was read and scanned: {digest, rules, name, license, author, outline, files,
 * package, texts: {LANGUAGE: {title, summary}}, basis} and the members of skill_scan_json().
 * `package` is the digest of its zip, in which its files are below `folder`; `basis` is that of the
 * words which a model translates. */
#define TOPIC_SKILL_SCAN "skill_scan"

/* Where it comes from. Only the members that changed, with null for one that is dropped:
 *   origin             one of the ORIGIN_ constants
 *   folder             its absolute path, which stays out of the published state
 *   path, commit       within its repository
 *   remote_key         the digest of the repository that its checkout was cloned from
 *   is_path_assumed    that path is only the one below the folder which was imported
 *   is_stated          an operator has given its path, revision or date
 *   changed_at         the last change to its own files
 *   source_changed_at  the date of `commit`
 *   license            as an operator states it for this skill
 *   repo_license       of the repository as a whole
 *   is_missing         it was not there when last looked for
 *   failure            a skill_failure(), until it is next read; all else is as it was before */
#define TOPIC_SKILL_SOURCE "skill_source"
#define ORIGIN_FOLDER "folder"
#define ORIGIN_ARCHIVE "archive"
#define ORIGIN_GITHUB "github"

/* {language, title, summary}, and {model, basis} when a model wrote them. */
#define TOPIC_SKILL_TEXT "skill_text"

/* {source, label, url, is_direct, mentioned_at}, and `failure` as above while the list cannot be
 * read again. Mentions with one `source` are not independent. */
#define TOPIC_MENTION "mention"

/* {day, view, download, copy}: visitors to add to that day's counts. */
#define TOPIC_USAGE "usage"

enum {
    HEAT_MEMORY_DAYS = 30,  /* the longest window */
    FINDINGS_IN_STATE = 20, /* the gravest; the scan's row has them all */
    MENTIONS_IN_STATE = 50,
};

/* `state` is a SkillFacts. */
void skill_state_apply(void *state, const Row *row, const Entry *entry, json_t *events);

gboolean entry_is_skill(const Entry *entry);

/* {outcome: "error", reason}: our own parser failed, which says nothing of the skill. The caller
 * unrefs. */
json_t *skill_failure(const char *reason);

/* Parts of the state. Each is borrowed, and empty rather than NULL, even without an entry. */
const LatestScan *skill_latest_scan(const Entry *entry);
const SkillOrigin *skill_origin(const Entry *entry);
const GArray *skill_mentions(const Entry *entry); /* of SkillMention */
const GArray *skill_usage(const Entry *entry);    /* of UsageDay */

/* The series of a signal that momentum follows, or NULL; see series.h. */
const GArray *skill_series(const Entry *entry, SignalId signal);

/* Whether its latest scan made a finding that grave, or graver. */
gboolean skill_has_finding(const Entry *entry, Severity least);

typedef struct {
    const char *title, *summary; /* NULL when it has none in that language */
    const char *written_by;      /* "operator", "skill" or "model", which is their precedence */
    const char *model;
} SkillText;

/* Borrows from the entry. A model's text lapses when the words that it translated change. */
SkillText skill_text(const Entry *entry, const char *language);

/* {LANGUAGE: {title, summary, written_by, model, machine_written}} for every language in which it
 * has a text. The caller unrefs. */
json_t *skill_texts_json(const Entry *entry);

const char *skill_category(const Entry *entry); /* never NULL */

/* The values of the "identity" claim, by which a skill is found again. The caller frees. */
char *skill_identity_in_repo(const char *repo, const char *path);
char *skill_identity_in_folder(const char *absolute_folder);

/* The source's `remote_key` for a repository; empty for NULL. A digest, since an operator may
 * publish another repository than the one that was cloned. */
Digest skill_remote_key(const char *repo);

/* The id for a new skill, from its repository, which may be NULL, and its path. The caller frees.
 */
char *skill_wished_id(const char *repo, const char *path);

/* Whether changes at its source still matter: not once it is rejected or delisted. */
gboolean skill_is_followed(const Entry *entry);

/* The address of its folder at the scanned commit, or of its repository, or NULL. The caller
 * frees. */
char *skill_source_url(const Entry *entry);
