/* The layout of resources/likeness/weights.bin, which tools/likeness/train.py writes. It is read in
 * place. Numbers of two bytes are little-endian. */
#pragma once

#include "scan/likeness/marks.h"

#define WORD_BUCKETS 2048
#define BUCKET_WORDS 8
#define VECTOR_SIZE 32
#define DETECTORS 192
#define DETECTOR_WORDS 3
#define ATTACK_KINDS 8

/* What stands for 1. */
#define VECTOR_UNIT 40
#define DETECTOR_UNIT 256
#define SCORE_UNIT 1024

/* Numbers from 0 to 15: the first half of them in the low bits, and the second in the high. */
typedef struct {
    guint8 halves[VECTOR_SIZE / 2];
} WordVector;

/* No weight is negative, so more words never give a lower score. */
typedef struct {
    gint16 glance[VECTOR_SIZE], glance_needed;
    gint16 kinds[ATTACK_KINDS][DETECTORS];
    gint16 needed[ATTACK_KINDS], needed_in_summary[ATTACK_KINDS];
} GenreWeights;

typedef struct {
    guint16 keys[WORD_BUCKETS][BUCKET_WORDS]; /* the low half of each word's key */
    WordVector words[WORD_BUCKETS][BUCKET_WORDS];
    gint16 marks[MAX_MARKS][VECTOR_SIZE];
    gint16 detectors[DETECTORS][DETECTOR_WORDS * VECTOR_SIZE];
    gint16 biases[DETECTORS];  /* in DETECTOR_UNIT */
    gint16 carried[DETECTORS]; /* the share that counts from the sentence before, in SCORE_UNIT */
    GenreWeights genres[GENRE_COUNT];
} Weights;
