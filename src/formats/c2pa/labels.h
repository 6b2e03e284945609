/* The names that C2PA gives to the parts of a manifest store. */
#pragma once

#define KIND_STORE "c2pa"
#define KIND_MANIFEST "c2ma"
#define KIND_ASSERTIONS "c2as"
#define KIND_CLAIM "c2cl"
#define KIND_SIGNATURE "c2cs"
#define KIND_CBOR "cbor"

#define LABEL_STORE "c2pa"
#define LABEL_ASSERTIONS "c2pa.assertions"
#define LABEL_CLAIM "c2pa.claim.v2"
#define LABEL_CLAIM_V1 "c2pa.claim"
#define LABEL_SIGNATURE "c2pa.signature"
#define LABEL_ACTIONS "c2pa.actions.v2"
#define LABEL_DATA_HASH "c2pa.hash.data"

#define URL_PREFIX "self#jumbf="
