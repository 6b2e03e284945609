#include "settings/settings.h"

static const Setting settings[] = {
    {"c2pa.certificate_file", SETTING_TEXT, NULL,
     "A PEM chain for signing evidence, the signer first. By default an untrusted one is made."},
    {"c2pa.key_file", SETTING_TEXT, NULL,
     "Its private key in PEM, without a passphrase, if the certificate file does not hold it."},
    {"c2pa.trust_anchors_file", SETTING_TEXT, NULL,
     "PEM certificates of the authorities whose signers are shown as trusted."},
    {0},
};

const SettingGroup c2pa_settings = {settings};
