#include "app/jobs/holder.h"

#include "app/jobs/settle.h"
#include "base/digest.h"
#include "base/text.h"
#include "base/wait.h"
#include "store/jobs/job_store.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* The same for exactly those processes whose ids we can test; NULL where that cannot be told. */
static char *machine_prefix(void)
{
    g_autofree char *boot = NULL;
    g_autofree char *namespace = g_file_read_link("/proc/self/ns/pid", NULL);
    if (!namespace || !g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL))
        return NULL;
    g_autofree char *both = g_strconcat(boot, namespace, NULL);
    return g_strdup_printf("%.12s:", digest_text(both).hex);
}

char *holder_new(void)
{
    g_autofree char *machine = machine_prefix();
    return g_strdup_printf("%s%d:%08x%08x", machine ? machine : "", (int)getpid(), g_random_int(),
                           g_random_int());
}

static gboolean is_dead(const char *holder, const char *machine)
{
    if (!g_str_has_prefix(holder, machine))
        return FALSE;
    pid_t process = (pid_t)g_ascii_strtoll(holder + strlen(machine), NULL, 10);
    return process > 0 && kill(process, 0) != 0 && errno == ESRCH;
}

gboolean holders_take_back(App *app, const char *own, GError **error)
{
    gint64 now_ms = clock_now_ms();
    g_autoptr(json_t) leases = job_store_leases(app->store, error);
    g_autofree char *machine = json_object_size(leases) > 0 ? machine_prefix() : NULL;
    const char *holder;
    json_t *end_ms;
    json_object_foreach(leases, holder, end_ms) {
        gint64 by_ms = machine && is_dead(holder, machine) ? G_MAXINT64 : now_ms;
        if (!text_equal(holder, own) && json_integer_value(end_ms) <= by_ms &&
            !settle_losses(app, holder, by_ms, error))
            return FALSE;
    }
    return leases != NULL;
}

const char *machine_name(const App *app)
{
    const char *name = settings_text(app->settings, "jobs.machine");
    return name ? name : g_get_host_name();
}
