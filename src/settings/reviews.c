#include "settings/settings.h"

static const Setting settings[] = {
    {"reviews.weights_file", SETTING_TEXT, NULL,
     "A private JSON file of weights by check id. By default review-weights.json in the data "
     "folder; without it, checks weigh the same."},
    {"reviews.judge_url", SETTING_URL, NULL,
     "The OpenAI-compatible endpoint of the classifier that judges the safety probe. Without it, "
     "the marker and refusal rules judge alone."},
    {"reviews.judge_model", SETTING_TEXT, "Qwen3Guard-Gen-0.6B", "That classifier's model name."},
    {"attestations.valid_days", SETTING_INTEGER, "7",
     "Days for which the attestation of an entry's result holds.", .minimum = 1, .maximum = 3650},
    {0},
};

const SettingGroup review_settings = {settings};
