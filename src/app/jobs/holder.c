#include "app/jobs/holder.h"

#include "base/digest.h"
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

gboolean holder_release_dead(Store *store, GError **error)
{
    g_auto(GStrv) holders = job_store_holders(store, NULL, error);
    if (!holders)
        return FALSE;
    g_autofree char *machine = holders[0] ? machine_prefix() : NULL;
    for (char **holder = holders; machine && *holder; holder++)
        if (is_dead(*holder, machine) && !job_store_release(store, *holder, error))
            return FALSE;
    return TRUE;
}
