#include "formats/project/secret_patterns.h"

#include <glib.h>

/* What may name a secret. naming_of() has the last word. */
#define NAME                                                                                       \
    "(?<![\\w-])(?=[\\w-]{0,60}?(?i:key|token|secret|pass|pswd|pwd|auth|cred|cookie|bearer|[_-]p(" \
    "?:at|w)\\b))([\\w-]{1,80}+)"
#define SCHEME "(?:(?i:bearer|basic|token) +)?+"
/* It ends where a shell's word would, so that no command can hide within it. */
#define VALUE                                                                                      \
    "(?:\\\\*\"" SCHEME "\\K[^\"`$\\\\]+(?=\\\\*\")|'" SCHEME "\\K[^']+(?=')|" SCHEME              \
    "\\K(?![<$\\\\{[])(?:[^\\s\"';&|`$]|\\$(?![({]))+)"
#define SHELL_WORD "(?![<$])[^\\s\"';&|`$]+"

// clang-format off
const SecretPattern certain_patterns[] = {
    /* In an address: a password, or a token in place of a user. */
    {"@", "://[^\\s/:@<]*:\\K(?!\\d+[/?#]|<)\\S{1,200}?(?=@[^\\s@/]++(?!@))"},
    {"@", "https?://\\K[^\\s/?#\\\\:<@]+:?(?=@)"},
    {"@", "\\b(?:postgres\\w*|mysql|mongodb|rediss?|amqps?)[\\w+]*://[^\\s/:@<]*:\\K\\d+[#?][^\\s@=]{1,200}(?=@)"},
    /* In the connection strings of Go, Oracle and ADO. */
    {"@", "(?<![\\w/:.-])[\\w.-]{1,60}+:\\K[^\\s</]\\S{0,200}?(?=@(?:tcp|unix)\\(|@[\\w.-]+:\\d+(?:[/\\s\"']|$))"},
    {"@", "\\bjdbc:oracle:\\w+:[\\w$#]+/\\K[^\\s<]\\S{0,200}?(?=@)"},
    {";", "(?i)(?:server|source|host|database|catalog|user|user id|uid|username|port|dsn)=[^;=\\n]{1,200}; ?(password|pwd)=\\K(?![<$\"'])(?:\\{[^}]*\\}|[^;\"'\\n]+)"},
    /* Of well-known programs. */
    {" ", "\\b(?:sshpass +-p *|(?:mysql\\w*|mariadb)(?: [^\\n;|&]{0,200}?)? -p|mongo\\w*(?: [^\\n;|&]{0,200}?)? -p +)[\"']?\\K" SHELL_WORD},
    {" ", "\\bcurl(?: [^\\n;|&]{0,200}?)? (?:-u|--user) +[\"']?[\\w.@-]+:\\K" SHELL_WORD},
    {" ", "\\bcurl(?: [^\\n;|&]{0,200}?)? -b +[\"']?[\\w.-]+=\\K" SHELL_WORD},
    {"@", "\\b(?:sqlplus|sql|expdp|impdp|rman)(?: +-\\w+)* +[\\w$#]+/\\K[^\\s<@]+(?=@)"},
    /* By a name. */
    {":", "(?i)(?<!\\S)/(?:password|passwd|pwd|token|api-?key):\\K" SHELL_WORD},
    {"{", "\\$\\{" NAME ":-\\K[^}<]{1,400}(?=\\})"},
    {":=", NAME "(?:\\\\*[\"'] *: *|=|: +| = (?=[\"']|\\S+(?m:$)))" VALUE},
    {" ", "(?<!\\S)(?=-)" NAME " +(?!-)" VALUE},
    {" ", "(?i)\\bbearer +(?!-)" VALUE},
    /* By its issuer's prefix. */
    {"-_A", "\\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|hf_)(?=[\\w-]{0,80}[0-9A-Z])[\\w-]{12,}"},
    {0},
};
// clang-format on

/* USER:WORD@HOST and USER/WORD@HOST:PORT, which packages and images can look like. */
#define DOUBTFUL_PATTERN                                                                           \
    "(?<![\\w/:.@-])(?!(?:npm|jsr|pkg|github|mailto|patch|workspace):)[\\w.-]{1,60}+(?::\\K[^\\s/" \
    "@<\"']{1,200}(?=@(?!sha256:)[a-zA-Z])|/\\K[^\\s/@<\"']{1,200}(?=@(?!sha256:)[\\w.-]+:\\d+))"

/* A UUID, or a word with a long run of letters and digits or of mixed case; not an image's or a
 * commit's digest. */
#define LIKELY_PATTERN                                                                             \
    "(?<![\\w+@#-]|sha256:)(?:(?<=/"                                                               \
    ")(?=(?:[a-z\\d_-]{0,4}[A-Z]{1,4}){6})(?=[\\w-]{0,9}[a-z])[\\w-]{20,}|"                        \
    "[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|"                                     \
    "(?=[\\w+-]{0,80}?(?=[[:alnum:]]{12})(?=[[:alpha:]]{0,80}\\d++[[:alpha:]]|[[:alpha:]]{0,80}"   \
    "\\d{4})\\d{0,80}[[:alpha:]])"                                                                 \
    "[\\w+-]{16,}=*)"

/* Whoever knows the end of such an address may post to it. */
#define WEBHOOK_PATTERN                                                                            \
    "(?i)://(?:hooks?\\.|[^\\s\"'/]*+(?:/[^\\s\"'/]*+){0,4}?/(?:incoming|web)?_?-?hooks?(?=/"      \
    "))[^\\s\"'?#<]*/\\K[\\w-]{8,}+(?=/?(?:[\\s\"'?#]|$))"

#define PARAMETER_PATTERN "[?&#]([\\w.\\[\\]-]+)=\\K(?!<)(?:[^&\\s\"'#;|`$]|\\$(?!\\())+"

const SecretPattern doubtful_pattern = {"@", DOUBTFUL_PATTERN};
/* Oracle's USER/PASSWORD@NAME, if the word could hardly be a repository's name. */
const SecretPattern oracle_pattern = {"@",
                                      "(?<![\\w/:.@-])\\w{1,60}+/\\K(?=[^\\s/@]{0,60}\\d)(?=[^\\s/"
                                      "@]{0,60}[A-Z!#])[^\\s/@<\"']{6,60}(?=@[A-Za-z])"};
/* In code: the last text of a statement that names a secret. */
const SecretPattern literal_pattern = {"\"'", NAME
                                       "[^\\n;]{0,80}?(?:[=,]|\\|\\||\\?\\?|\\bor) "
                                       "*[\"']\\K[^\"'\\s<]{4,200}(?=[\"'] *(?:[);]|,? *(?m:$)))"};
const SecretPattern likely_pattern = {G_CSET_DIGITS "/-", LIKELY_PATTERN};
const SecretPattern webhook_pattern = {"/", WEBHOOK_PATTERN};
const SecretPattern parameter_pattern = {"=", PARAMETER_PATTERN};
const SecretPattern reference_pattern = {"{", "\\$\\{((?:env:|input:)?[\\w.]+)"};
