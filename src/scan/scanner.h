/* The static scanner. It reads text and runs none of it. The rules are the files in
 * resources/scan/, and any that an operator adds. */
#pragma once

#include "base/digest.h"
#include "formats/skills/skill.h"
#include "record/behaviour.h"
#include "record/finding.h"
#include "scan/orders/origin.h"
#include "settings/settings.h"

/* Threads may share one. Making one takes about a millisecond; its first scans compile patterns
 * that later ones reuse. */
typedef struct Scanner Scanner;

/* Reads the scan.* settings, and the rule and waiver files that they name. Waivers that have
 * expired by `now` are left out. The caller frees. */
MUST_CHECK Scanner *scanner_new(const Settings *settings, Instant now, GError **error);
void scanner_free(Scanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scanner, scanner_free)

/* All that it was made from, so that another process can make its like without reading a file:
 * {rules, waivers, now, engine, seconds}. */
const json_t *scanner_recipe(const Scanner *scanner);
MUST_CHECK Scanner *scanner_from_recipe(json_t *recipe, GError **error);

/* Of the rules and waivers in force. A result made under another digest is due for a rescan. */
Digest scanner_digest(const Scanner *scanner);

/* "vectorscan" or "pcre2". */
const char *scanner_engine_name(const Scanner *scanner);

/* For each rule, the Finding that it would make, without a place. The caller unrefs. */
GPtrArray *scanner_rules(const Scanner *scanner);

/* [{id, category, severity, nature, message, advice}]. The caller unrefs. */
json_t *scanner_rules_json(const Scanner *scanner);

/* Tries every rule on its own examples. The error lists those that fail. */
MUST_CHECK gboolean scanner_check_rules(const Scanner *scanner, GError **error);

typedef struct {
    GPtrArray *findings;     /* of Finding, gravest first */
    GPtrArray *waived;       /* of Finding */
    GPtrArray *gaps;         /* of Gap, the skill's own included; any makes it incomplete */
    GPtrArray *not_analysed; /* of Gap: images, documents and programs */
    Behaviour *behaviour;
} SkillScan;

SkillScan *skill_scan_new(void); /* with nothing in it */
void skill_scan_free(SkillScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkillScan, skill_scan_free)

/* The caller frees. */
SkillScan *scanner_scan_skill(const Scanner *scanner, const Skill *skill);

/* Files that belong together and are not a skill, such as a package's or a hook's scripts. Values
 * are followed from one to another by their paths. `files` holds SkillFile, and waivers take `name`
 * for a skill's name and path. The caller frees. */
SkillScan *scanner_scan_files(const Scanner *scanner, const char *name, const GPtrArray *files);

/* The same, without parsing again what `trees` holds. */
struct SyntaxStore;
SkillScan *scanner_scan_parsed_files(const Scanner *scanner, const char *name,
                                     const GPtrArray *files, struct SyntaxStore *trees);

/* One shell command, which `file` configures at `line`. The caller frees. */
SkillScan *scanner_scan_command(const Scanner *scanner, const char *command, const char *file,
                                guint line);

/* Moves each of `found`, which does not own them, into the scan's findings or its waived ones. */
void scanner_add_findings(const Scanner *scanner, const Skill *skill, GPtrArray *found,
                          SkillScan *scan);

/* The finding of a second opinion that quotes `text`; NULL if the quotation is not in it. The
 * caller frees. */
Finding *scanner_judged_finding(const Scanner *scanner, const char *file, const char *text,
                                const char *quote);

static inline gboolean skill_scan_is_complete(const SkillScan *scan)
{
    return scan->gaps->len == 0;
}

/* [{file, reason}]. The caller unrefs. */
json_t *gaps_json(const GPtrArray *gaps);

/* {complete, findings, waived, incomplete: [{file, reason}], not_analysed: [{file, reason}],
 * behaviour}. The caller unrefs. */
json_t *skill_scan_json(const SkillScan *scan);

/* Scans one string of a tool list with the rules that target `tool`, and appends to `findings`,
 * with `place` as their file. The text need not be valid UTF-8. FALSE when it could not finish. */
MUST_CHECK gboolean scanner_scan_tool_text(const Scanner *scanner, const Origin *origin,
                                           const char *place, const char *text, size_t length,
                                           GPtrArray *findings);
