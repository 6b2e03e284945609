/* What an operator can do from the console or a script. Each action calls the use case that the
 * command of the same name calls, and is logged in the same transaction. */
#pragma once

#include "app/admin/fields.h"
#include "app/admin/log.h"

typedef struct {
    const char *name;    /* its command's, with a hyphen for the space */
    const char *summary; /* also its label in the log */
    const Field *fields; /* the first is what it acts on */
    /* `input` has been through fields_read(). The caller unrefs the result. */
    json_t *(*run)(App *app, const json_t *input, GError **error);
    /* Optional. Refuses a script, with ERROR_FORBIDDEN, what is kept for people. */
    gboolean (*check_script)(App *app, const json_t *input, GError **error);
    /* Optional. Brings the data folder into line once the action is committed. */
    gboolean (*finish)(App *app, const json_t *result, GError **error);
    gboolean signs;
} Action;

/* A text in an action's result, which is logged in place of its fields. */
#define ACTION_DIFFERENCE "difference"

#define ID_FIELD                                                                                   \
    {                                                                                              \
        "id", .is_required = TRUE                                                                  \
    }
#define REASON_FIELD                                                                               \
    {                                                                                              \
        "reason", .is_required = TRUE                                                              \
    }

/* Each is ended by {0}. */
extern const Action company_actions[];
extern const Action entry_actions[];
extern const Action policy_actions[];
extern const Action queue_actions[];
extern const Action signing_actions[];

MUST_CHECK const Action *action_find(const char *name, GError **error);

/* [{name, summary, fields}]. The caller unrefs. */
json_t *actions_describe(void);

/* `*log_number` is that of its line in the log. The caller unrefs. */
MUST_CHECK json_t *action_perform(App *app, const Actor *actor, const Action *action,
                                  const json_t *given, gint64 *log_number, GError **error);

/* Whether this very form is the actor's last action, of a moment ago, as after a double click. */
gboolean action_was_just_done(App *app, const Actor *actor, const Action *action,
                              const json_t *given, gint64 *log_number);

/* A form repeats what its page showed of the thing to decide on. When `seen` is not NULL and
 * differs from what is there now, this is ERROR_CONFLICT. */
MUST_CHECK gboolean action_check_unchanged(const char *seen, const char *present, GError **error);
