/* An entry in brief, as lists show it. The caller unrefs each result. */
#pragma once

#include "app/app.h"

/* {id, name, publisher, kind_label}, the last two being null for an agent. */
json_t *entry_heading(const Entry *entry);

/* That, and {repo, description, category, marks, trust, ceiling, health, grade, trend,
 * is_scorable, observed_at}. The scores are null until they are measured. `credits`, a list, gains
 * whoever gathered its imported evidence. */
MUST_CHECK json_t *entry_row(App *app, const Entry *entry, json_t *credits, GError **error);

/* A mark is {label, tone}: English to be translated, and the class of a tag. */
json_t *mark_new(const char *label, const char *tone);
json_t *mark_saying(json_t *message, const char *tone); /* which it takes */

/* Each is NULL when nothing is known. */
json_t *register_mark(const Entry *entry);
json_t *scan_mark(const Entry *entry);

/* Its warnings, and what its state says, as a list of marks. */
json_t *standing_marks(const Entry *entry);

/* Shortened for a list or a menu; JSON null for NULL. */
json_t *category_label(const char *category);
