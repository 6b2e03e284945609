/* Where secrets stand in a text. What a pattern matches, from \K on, is the secret, and its group
 * is the secret's name. */
#pragma once

typedef struct {
    const char *signs; /* every match holds one of these characters */
    const char *text;
} SecretPattern;

extern const SecretPattern certain_patterns[]; /* up to one without a text */
extern const SecretPattern doubtful_pattern, oracle_pattern, literal_pattern, likely_pattern,
    webhook_pattern, parameter_pattern;

/* A variable within a secret. */
extern const SecretPattern reference_pattern;
