#include "app/machine.h"

#include "app/lookup/registry_policy.h"
#include "app/registry_key.h"
#include "base/text.h"
#include "base/wait.h"
#include "store/publication_store.h"
#include "store/shared_store.h"

enum {
    TOLERATED_SKEW_MS = 1000
};

static void mention_key(App *app)
{
    g_autoptr(GError) lack = NULL;
    if (!registry_key_check(app, &lack))
        app_notice(app, "this machine will not publish or sign attestations: %s", lack->message);
}

static void mention_settings(const App *app)
{
    g_autoptr(json_t) latest = NULL;
    if (!publication_get(app->store, PUBLICATION_LATEST, &latest, NULL))
        return;
    const json_t *published = member_get(member_get(latest, "manifest"), "parameters");
    g_autoptr(json_t) own = settings_parameters(app->settings);
    const char *key;
    json_t *value;
    json_object_foreach(own, key, value) {
        const char *here = json_string_value(value), *there = member_text(published, key);
        if (json_object_get(published, key) && !text_equal(here, there))
            app_notice(app,
                       "%s is %s here, but %s in the latest publication; give all machines the "
                       "same settings",
                       key, here ? here : "unset", there ? there : "unset");
    }
}

static void mention_clock(const App *app)
{
    gint64 before_ms = clock_now_ms(), shared_ms = before_ms;
    if (!shared_clock_ms(app->store, &shared_ms, NULL))
        return;
    gint64 skew_ms = MAX(before_ms - shared_ms, shared_ms - clock_now_ms());
    if (skew_ms > TOLERATED_SKEW_MS)
        app_notice(app,
                   "this machine's clock is %.1f seconds from the database's; leases and quotas "
                   "need clocks that agree",
                   (double)skew_ms / 1000);
}

void machine_report(App *app)
{
    mention_key(app);
    registry_policy_mention_file(app);
    if (!store_is_postgres(app->store))
        return;
    mention_settings(app);
    mention_clock(app);
}
