/* Which of a server's tools and instructions a client may see and use. */
#pragma once

#include "app/guard/approval.h"

typedef struct Screen Screen;

/* Takes `approval`. `id` is the server's, and `program` names it for people. `app` must outlive
 * the screen. The caller frees. */
MUST_CHECK Screen *screen_new(const App *app, const char *id, const char *program,
                              Approval *approval, GError **error);
void screen_free(Screen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_free)

/* Takes a newer approval. TRUE if it differs, so that the tools must be listed again. */
gboolean screen_renew(Screen *screen, Approval *approval);

/* What a result answers. Nothing is learnt from one that nobody asked for. */
typedef enum {
    OFFER_UNASKED,
    OFFER_GREETING,
    OFFER_FIRST_PAGE,
    OFFER_LATER_PAGE,
} OfferKind;

/* Takes out of a result whatever is withheld, and says whether anything was. */
gboolean screen_result(Screen *screen, json_t *result, OfferKind kind);

/* Words for the user; NULL when the tool, as last listed, may be called. The caller frees. */
char *screen_refusal(const Screen *screen, const char *tool);
