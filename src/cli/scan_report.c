#include "cli/scan_report.h"

#include "base/json_write.h"
#include "base/text.h"
#include "cli/output.h"
#include "formats/sarif.h"

#include <stdio.h>

#define MAX_GAPS_SHOWN 10

typedef struct {
    guint by_severity[SEVERITY_COUNT];
    guint waived, incomplete, not_analysed;
} Tally;

static void print_finding(const Finding *finding)
{
    print_line("    %-8s  %s:%u  %s", severity_name(finding->severity), finding->file,
               finding->line, finding->rule);
    print_line("              %s", finding->message);
    print_line("              > %s", finding->excerpt);
    for (guint i = 0; finding->path && i < finding->path->len; i++) {
        const PathStep *step = finding->path->pdata[i];
        print_line("              %u. %s:%u %s%s%s", i + 1, step->file, step->line, step->action,
                   *step->subject ? " " : "", step->subject);
    }
    if (finding->context)
        print_line("              Rated %s because %s.", severity_name(finding->severity),
                   finding->context);
    if (finding->waiver)
        print_line("              Waived: %s", finding->waiver);
    else if (finding->severity > SEVERITY_LOW || !finding->context)
        print_line("              %s", finding->advice);
}

typedef enum {
    SUSPICIOUS,
    CAPABILITY,
    MENTION,
    WAIVED
} Group;

static Group group_of(const Finding *finding)
{
    if (finding->waiver)
        return WAIVED;
    if (finding->severity == SEVERITY_LOW && finding->context)
        return MENTION;
    return finding->is_capability ? CAPABILITY : SUSPICIOUS;
}

static void print_group(const GPtrArray *findings, Group group, Severity least)
{
    static const char *const headings[] = {"Looks malicious", "Can do something powerful",
                                           "Only mentions", "Waived"};
    gboolean has_heading = FALSE;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (group_of(finding) != group || finding->severity < least)
            continue;
        if (!has_heading)
            print_line("  %s:", headings[group]);
        has_heading = TRUE;
        print_finding(finding);
    }
}

static void print_gaps(const char *label, const GPtrArray *gaps)
{
    for (guint i = 0; i < MIN(gaps->len, MAX_GAPS_SHOWN); i++) {
        const Gap *gap = gaps->pdata[i];
        print_line("%s: %s: %s.", label, gap->file, gap->reason);
    }
    if (gaps->len > MAX_GAPS_SHOWN)
        print_line("%s: %u more, which --json lists.", label, gaps->len - MAX_GAPS_SHOWN);
}

static void print_behaviour(const Behaviour *behaviour)
{
    static const char *const labels[BEHAVIOUR_KIND_COUNT] = {"Contacts", "Reads", "Uses the keys",
                                                             "Runs"};
    for (BehaviourKind kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++) {
        g_autofree char *names = behaviour_names(behaviour, kind);
        gboolean is_cut =
            behaviour->is_cut_short && behaviour->items[kind]->len == BEHAVIOUR_MAX_OF_A_KIND;
        if (*names)
            print_line("  %s: %s%s", labels[kind], names, is_cut ? ", and more" : "");
    }
}

static void print_skill(const ScannedSkill *skill, Severity least)
{
    const SkillScan *scan = skill->scan;
    print_line("%s (%s): quality %d, risk deduction %d%s", skill->name, skill->path, skill->quality,
               skill->risk_deduction, skill_scan_is_complete(scan) ? "" : " so far");
    print_behaviour(scan->behaviour);
    for (Group group = SUSPICIOUS; group < WAIVED; group++)
        print_group(scan->findings, group, least);
    print_group(scan->waived, WAIVED, least);
    print_gaps("  Incomplete", scan->gaps);
    print_gaps("  Not analysed", scan->not_analysed);
    print_blank_line();
}

static void count_skill(Tally *tally, const SkillScan *scan)
{
    for (guint i = 0; i < scan->findings->len; i++)
        tally->by_severity[((const Finding *)scan->findings->pdata[i])->severity]++;
    tally->waived += scan->waived->len;
    tally->incomplete += !skill_scan_is_complete(scan);
    tally->not_analysed += scan->not_analysed->len;
}

static void print_summary(const ScanReport *report, const Tally *tally, gboolean show_all)
{
    const guint *count = tally->by_severity;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "Scanned %s skill%s: %u critical, %u high, %u medium, %u low",
                    text_count(report->skills->len).text, report->skills->len == 1 ? "" : "s",
                    count[SEVERITY_CRITICAL], count[SEVERITY_HIGH], count[SEVERITY_MEDIUM],
                    count[SEVERITY_LOW]);
    if (tally->waived)
        g_string_append_printf(line, "; %u waived", tally->waived);
    if (tally->not_analysed)
        g_string_append_printf(line, "; %u file%s not analysed", tally->not_analysed,
                               tally->not_analysed == 1 ? "" : "s");
    if (tally->incomplete)
        g_string_append_printf(line, "; %u incomplete, and so not known to be clean",
                               tally->incomplete);
    print_line("%s.%s", line->str,
               count[SEVERITY_LOW] && !show_all ? " --all shows the low ones." : "");
}

void print_scan_for_people(const ScanReport *report, gboolean show_all)
{
    show_all |= report->skills->len == 1;
    Severity least = show_all ? SEVERITY_LOW : SEVERITY_MEDIUM;
    Tally tally = {0};
    for (guint i = 0; i < report->skills->len; i++) {
        const ScannedSkill *skill = report->skills->pdata[i];
        count_skill(&tally, skill->scan);
        if (show_all || findings_reach(skill->scan->findings, least) ||
            !skill_scan_is_complete(skill->scan))
            print_skill(skill, least);
    }
    print_gaps("Not scanned", report->gaps);
    if (report->skills->len)
        print_summary(report, &tally, show_all);
}

/* A skill to a line, so that thousands never have to be held as one tree. */
void print_scan_as_json(const ScanReport *report, const Scanner *scanner)
{
    printf("{\"skills\": [");
    for (guint i = 0; i < report->skills->len; i++) {
        g_autoptr(json_t) skill = scanned_skill_json(report->skills->pdata[i]);
        g_autofree char *text = json_write(skill, JSON_STYLE_COMPACT);
        printf("%s\n  ", i ? "," : "");
        print_json_text(text);
    }
    g_autoptr(json_t) gaps = gaps_json(report->gaps);
    g_autofree char *incomplete = json_write(gaps, JSON_STYLE_COMPACT);
    printf("\n], \"complete\": %s, \"incomplete\": ",
           scan_report_is_complete(report) ? "true" : "false");
    print_json_text(incomplete);
    printf(", \"engine\": \"%s\", \"rules_digest\": \"%s\"}\n", scanner_engine_name(scanner),
           scanner_digest(scanner).hex);
}

static void add_findings(Sarif *sarif, const ScannedSkill *skill, const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *path =
            g_build_filename(skill->archive ? skill->path : skill->folder, finding->file, NULL);
        sarif_add_finding(sarif, finding, skill->archive ? skill->archive : path,
                          skill->archive ? path : NULL);
    }
}

static void add_gaps(Sarif *sarif, const char *skill, const GPtrArray *gaps)
{
    for (guint i = 0; i < gaps->len; i++) {
        const Gap *gap = gaps->pdata[i];
        g_autofree char *place = g_strconcat(skill, *skill ? ": " : "", gap->file, NULL);
        sarif_add_failure(sarif, place, gap->reason);
    }
}

void print_scan_as_sarif(const ScanReport *report, const Scanner *scanner)
{
    g_autoptr(Sarif) sarif = sarif_new();
    g_autoptr(GPtrArray) rules = scanner_rules(scanner);
    for (guint i = 0; i < rules->len; i++)
        sarif_add_rule(sarif, rules->pdata[i]);
    for (guint i = 0; i < report->skills->len; i++) {
        const ScannedSkill *skill = report->skills->pdata[i];
        add_findings(sarif, skill, skill->scan->findings);
        add_gaps(sarif, skill->path, skill->scan->gaps);
    }
    add_gaps(sarif, "", report->gaps);
    g_autoptr(json_t) document = sarif_document(sarif);
    print_json(document);
}
