/* The words, options and buttons that templates need beside the operators' documents. */
#pragma once

#include "base/json.h"

/* Each gives [{value, label, is_chosen}], which the caller unrefs. `chosen` may be NULL. */
json_t *forms_state_options(const char *chosen);
json_t *forms_kind_options(const char *chosen);
json_t *forms_topic_options(const char *chosen);

/* Adds to an item of any queue what its members call for: "buttons" for its moves, "topic_label"
 * and "status_label" for a dispute, and texts for the values of an update. */
void forms_dress_item(json_t *item);

/* The same for admin_entry(), which also gains "claim_list", "has_attestations" and "verdicts". */
void forms_dress_dossier(json_t *dossier);

/* Gives each key of keys_document() its "revocation", and "is_former" when another has replaced it.
 */
void forms_dress_keys(json_t *history);
