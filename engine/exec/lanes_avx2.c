#include "engine/exec/lanes.h"

#if KLEENE_SIMD && defined(__x86_64__)

#include "engine/base/fault.h"

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

#define LANES_TARGET AVX2
#include "engine/exec/lanes_integer.h"

/* A register holds four rows, so a block is sixteen registers. */
enum { QUADS = WORD_BITS / 4 };

typedef enum { INTEGERS_LESS, INTEGERS_EQUAL, REALS_LESS, REALS_EQUAL } Test;

static AVX2 ALWAYS_INLINE __m256i load(const void *block, uint32_t quad)
{
    return _mm256_loadu_si256((const void *)((const char *)block + quad * sizeof(__m256i)));
}

static AVX2 ALWAYS_INLINE __m256d load_reals(const void *block, uint32_t quad)
{
    return _mm256_castsi256_pd(load(block, quad));
}

static AVX2 ALWAYS_INLINE __m256i test_quad(Test test, __m256i a, __m256i b)
{
    switch (test) {
    case INTEGERS_LESS:
        return _mm256_cmpgt_epi64(b, a);
    case INTEGERS_EQUAL:
        return _mm256_cmpeq_epi64(a, b);
    case REALS_LESS:
        return _mm256_castpd_si256(
            _mm256_cmp_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b), _CMP_LT_OQ));
    default:
        return _mm256_castpd_si256(
            _mm256_cmp_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b), _CMP_EQ_OQ));
    }
}

/* Narrows eight registers of all-ones or all-zeros rows to 32 bits. Packing works within each
 * half of a register, which leaves the pairs of rows interleaved until the last two steps. */
static AVX2 ALWAYS_INLINE uint64_t pack_flags(const __m256i flags[8])
{
    __m256i low = _mm256_packs_epi32(_mm256_packs_epi32(flags[0], flags[1]),
                                     _mm256_packs_epi32(flags[2], flags[3]));
    __m256i high = _mm256_packs_epi32(_mm256_packs_epi32(flags[4], flags[5]),
                                      _mm256_packs_epi32(flags[6], flags[7]));
    __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(low, high), 0xD8);
    __m256i order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    return (uint32_t)_mm256_movemask_epi8(_mm256_shuffle_epi8(bytes, order));
}

typedef enum { BOTH_FLAT, LEFT_CONSTANT, RIGHT_CONSTANT } Shape;

static AVX2 ALWAYS_INLINE uint64_t test_block(Test test, Shape shape, const void *a, const void *b)
{
    __m256i flags[QUADS];
#pragma GCC unroll 16
    for (uint32_t quad = 0; quad < QUADS; quad++) {
        flags[quad] = test_quad(test, load(a, shape == LEFT_CONSTANT ? 0 : quad),
                                load(b, shape == RIGHT_CONSTANT ? 0 : quad));
    }
    return pack_flags(flags) | pack_flags(flags + 8) << 32;
}

static AVX2 ALWAYS_INLINE void test_blocks(Test test, Shape shape, Vector a, Vector b,
                                           uint64_t flip, Selection rows, uint64_t *out)
{
    for (uint32_t word = 0; word < bitmap_words(rows.rows); word++) {
        if (rows.mask[word] != 0) {
            out[word] =
                test_block(test, shape, vector_block(&a, word), vector_block(&b, word)) ^ flip;
        }
    }
}

static AVX2 ALWAYS_INLINE void test_vectors(Test test, const Vector *a, const Vector *b,
                                            bool negated, Selection rows, uint64_t *out)
{
    uint64_t flip = negated ? UINT64_MAX : 0;
    if (b->index_mask == INDEX_CONSTANT) {
        test_blocks(test, RIGHT_CONSTANT, *a, *b, flip, rows, out);
    } else if (a->index_mask == INDEX_CONSTANT) {
        test_blocks(test, LEFT_CONSTANT, *a, *b, flip, rows, out);
    } else {
        test_blocks(test, BOTH_FLAT, *a, *b, flip, rows, out);
    }
}

static AVX2 ALWAYS_INLINE void compare(Test less, Test equal, Comparison comparison,
                                       const Vector *a, const Vector *b, Selection rows,
                                       uint64_t *out)
{
    CompareRecipe recipe = compare_recipe(comparison);
    if (recipe.is_equality) {
        test_vectors(equal, a, b, recipe.negated, rows, out);
    } else {
        test_vectors(less, recipe.swapped ? b : a, recipe.swapped ? a : b, recipe.negated, rows,
                     out);
    }
}

static AVX2 void compare_integers(Comparison comparison, const Vector *a, const Vector *b,
                                  Selection rows, uint64_t *out)
{
    compare(INTEGERS_LESS, INTEGERS_EQUAL, comparison, a, b, rows, out);
}

static AVX2 void compare_reals(Comparison comparison, const Vector *a, const Vector *b,
                               Selection rows, uint64_t *out)
{
    if (fault(FAULT_SIMD_NEGATIVE_ZERO) && compare_recipe(comparison).is_equality) {
        compare_integers(comparison, a, b, rows, out);
        return;
    }
    compare(REALS_LESS, REALS_EQUAL, comparison, a, b, rows, out);
}

static AVX2 ALWAYS_INLINE __m256i broadcast(uint32_t width, uint64_t value)
{
    switch (width) {
    case 1:
        return _mm256_set1_epi8((char)value);
    case 2:
        return _mm256_set1_epi16((short)value);
    case 4:
        return _mm256_set1_epi32((int)value);
    default:
        return _mm256_set1_epi64x((int64_t)value);
    }
}

/* Whether `values - first > extent`, signed. */
static AVX2 ALWAYS_INLINE __m256i is_beyond(uint32_t width, __m256i values, __m256i first,
                                            __m256i extent)
{
    switch (width) {
    case 1:
        return _mm256_cmpgt_epi8(_mm256_sub_epi8(values, first), extent);
    case 2:
        return _mm256_cmpgt_epi16(_mm256_sub_epi16(values, first), extent);
    case 4:
        return _mm256_cmpgt_epi32(_mm256_sub_epi32(values, first), extent);
    default:
        return _mm256_cmpgt_epi64(_mm256_sub_epi64(values, first), extent);
    }
}

/* 32 rows of `width` bytes fill `width` registers. */
static AVX2 ALWAYS_INLINE uint64_t pack_rows(uint32_t width, const __m256i flags[8])
{
    __m256i bytes = flags[0];
    if (width == 2) {
        bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(flags[0], flags[1]), 0xD8);
    } else if (width == 4) {
        bytes = _mm256_packs_epi16(_mm256_packs_epi32(flags[0], flags[1]),
                                   _mm256_packs_epi32(flags[2], flags[3]));
        bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    }
    return width == 8 ? pack_flags(flags) : (uint32_t)_mm256_movemask_epi8(bytes);
}

/* A span in every lane. AVX2 has only signed comparisons, and flipping the top bit of both sides
 * makes one unsigned. */
typedef struct {
    __m256i first;
    __m256i extent;
} SpanLanes;

/* As many spans as stay in registers through a pass over the values. */
enum { SPANS_PER_PASS = 4 };

static AVX2 ALWAYS_INLINE uint64_t rows_outside(uint32_t width, const char *values,
                                                const SpanLanes *spans, uint32_t span_count)
{
    __m256i outside[8];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < width; i++) {
        __m256i lanes = load(values, i);
        outside[i] = is_beyond(width, lanes, spans[0].first, spans[0].extent);
#pragma GCC unroll 4
        for (uint32_t span = 1; span < span_count; span++) {
            outside[i] = _mm256_and_si256(
                outside[i], is_beyond(width, lanes, spans[span].first, spans[span].extent));
        }
    }
    return pack_rows(width, outside);
}

static AVX2 ALWAYS_INLINE void match_block(uint32_t width, const char *values,
                                           const SpanLanes *spans, uint32_t span_count,
                                           const uint64_t *mask, size_t word, bool adds,
                                           uint64_t *restrict out)
{
    if (mask[word] != 0) {
        size_t half = (size_t)WORD_BITS / 2 * width;
        const char *block = values + word * 2 * half;
        uint64_t inside = ~(rows_outside(width, block, spans, span_count) |
                            rows_outside(width, block + half, spans, span_count) << 32);
        out[word] = adds ? out[word] | inside : inside;
    }
}

/* Memory delivers two streams faster than one, so the two halves of the batch take turns. */
static AVX2 ALWAYS_INLINE void match_blocks(uint32_t width, const char *values, const Span *spans,
                                            uint32_t span_count, Selection rows, bool adds,
                                            uint64_t *out)
{
    uint64_t top_bit = UINT64_C(1) << (width * 8 - 1);
    SpanLanes lanes[SPANS_PER_PASS];
    for (uint32_t i = 0; i < span_count; i++) {
        lanes[i].first = broadcast(width, spans[i].first ^ top_bit);
        lanes[i].extent = broadcast(width, spans[i].extent ^ top_bit);
    }
    size_t words = bitmap_words(rows.rows);
    for (size_t word = 0; word < words / 2; word++) {
        match_block(width, values, lanes, span_count, rows.mask, word, adds, out);
        match_block(width, values, lanes, span_count, rows.mask, word + words / 2, adds, out);
    }
    if (words % 2 == 1) {
        match_block(width, values, lanes, span_count, rows.mask, words - 1, adds, out);
    }
}

static AVX2 void match_spans(const void *values, uint32_t width, const Span *spans,
                             uint32_t span_count, Selection rows, uint64_t *out)
{
    if (span_count == 0) {
        memset(out, 0, bitmap_words(rows.rows) * sizeof *out);
    }
    for (uint32_t done = 0; done < span_count; done += SPANS_PER_PASS) {
        const Span *next = spans + done;
        bool adds = done > 0;
        switch (span_count - done) {
        case 1:
            FOR_WIDTH(width, match_blocks, values, next, 1, rows, adds, out);
            break;
        case 2:
            FOR_WIDTH(width, match_blocks, values, next, 2, rows, adds, out);
            break;
        case 3:
            FOR_WIDTH(width, match_blocks, values, next, 3, rows, adds, out);
            break;
        default:
            FOR_WIDTH(width, match_blocks, values, next, SPANS_PER_PASS, rows, adds, out);
        }
    }
}

static AVX2 ALWAYS_INLINE __m256d real_quad(Arithmetic operation, __m256d a, __m256d b)
{
    switch (operation) {
    case ARITHMETIC_ADD:
        return _mm256_add_pd(a, b);
    case ARITHMETIC_SUBTRACT:
        return _mm256_sub_pd(a, b);
    case ARITHMETIC_MULTIPLY:
        return _mm256_mul_pd(a, b);
    default:
        return _mm256_div_pd(a, b);
    }
}

static AVX2 ALWAYS_INLINE bool real_blocks(Arithmetic operation, Vector a, Vector b, Selection rows,
                                           double *out, uint64_t *valid)
{
    static const double zeros[4];
    uint64_t any_zero_divisor = 0;
    for (uint32_t word = 0; word < bitmap_words(rows.rows); word++) {
        if (rows.mask[word] == 0) {
            continue;
        }
        const void *left = vector_block(&a, word);
        const void *right = vector_block(&b, word);
        double *block = out + (size_t)word * WORD_BITS;
        __m256d any_nan = _mm256_setzero_pd();
#pragma GCC unroll 16
        for (uint32_t quad = 0; quad < QUADS; quad++) {
            __m256d result = real_quad(operation, load_reals(left, quad), load_reals(right, quad));
            any_nan = _mm256_or_pd(any_nan, _mm256_cmp_pd(result, result, _CMP_UNORD_Q));
            _mm256_storeu_pd(block + (size_t)quad * 4, result);
        }
        if (_mm256_movemask_pd(any_nan) != 0) {
            valid[word] &= test_block(REALS_EQUAL, BOTH_FLAT, block, block);
        }
        if (operation == ARITHMETIC_DIVIDE) {
            uint64_t zero_divisors = test_block(REALS_EQUAL, RIGHT_CONSTANT, right, zeros);
            valid[word] &= ~zero_divisors;
            any_zero_divisor |= zero_divisors & rows.mask[word];
        }
    }
    return any_zero_divisor != 0;
}

static AVX2 bool real_arithmetic(Arithmetic operation, const Vector *a, const Vector *b,
                                 Selection rows, double *out, uint64_t *valid)
{
    switch (operation) {
    case ARITHMETIC_ADD:
        return real_blocks(ARITHMETIC_ADD, *a, *b, rows, out, valid);
    case ARITHMETIC_SUBTRACT:
        return real_blocks(ARITHMETIC_SUBTRACT, *a, *b, rows, out, valid);
    case ARITHMETIC_MULTIPLY:
        return real_blocks(ARITHMETIC_MULTIPLY, *a, *b, rows, out, valid);
    default:
        return real_blocks(ARITHMETIC_DIVIDE, *a, *b, rows, out, valid);
    }
}

/* Moves the mask bit of each of the first four rows into that row's sign bit, which is what
 * blendv reads. Shifting `mask` right by four steps to the next rows. */
static AVX2 ALWAYS_INLINE __m256d mask_signs(__m256i mask)
{
    return _mm256_castsi256_pd(_mm256_sllv_epi64(mask, _mm256_setr_epi64x(63, 62, 61, 60)));
}

static AVX2 void blend(const Vector *from, Selection rows, void *to)
{
    for (uint32_t word = 0; word < bitmap_words(rows.rows); word++) {
        if (rows.mask[word] == 0) {
            continue;
        }
        const void *source = vector_block(from, word);
        double *block = (double *)to + (size_t)word * WORD_BITS;
        __m256i mask = _mm256_set1_epi64x((int64_t)rows.mask[word]);
#pragma GCC unroll 16
        for (uint32_t quad = 0; quad < QUADS; quad++) {
            __m256d merged = _mm256_blendv_pd(load_reals(block, quad), load_reals(source, quad),
                                              mask_signs(mask));
            _mm256_storeu_pd(block + (size_t)quad * 4, merged);
            mask = _mm256_srli_epi64(mask, 4);
        }
    }
}

static AVX2 double sum_reals(const Vector *vector, Selection rows)
{
    __m256d zero = _mm256_setzero_pd();
    __m256d sums[4] = {zero, zero, zero, zero};
    for (uint32_t word = 0; word < bitmap_words(rows.rows); word++) {
        if (rows.mask[word] == 0) {
            continue;
        }
        const void *block = vector_block(vector, word);
        __m256i mask = _mm256_set1_epi64x((int64_t)rows.mask[word]);
#pragma GCC unroll 16
        for (uint32_t quad = 0; quad < QUADS; quad++) {
            __m256d selected = _mm256_blendv_pd(zero, load_reals(block, quad), mask_signs(mask));
            sums[quad % 4] = _mm256_add_pd(sums[quad % 4], selected);
            mask = _mm256_srli_epi64(mask, 4);
        }
    }
    double parts[4];
    _mm256_storeu_pd(
        parts, _mm256_add_pd(_mm256_add_pd(sums[0], sums[1]), _mm256_add_pd(sums[2], sums[3])));
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

/* An ordinary store first reads the line that it is about to overwrite. */
static AVX2 void *copy_past_cache(void *to, const void *from, size_t size)
{
    size_t done = -(uintptr_t)to % sizeof(__m256i);
    if (size < done) {
        return memcpy(to, from, size);
    }
    memcpy(to, from, done);
    for (; size - done >= sizeof(__m256i); done += sizeof(__m256i)) {
        _mm256_stream_si256((void *)((char *)to + done), load((const char *)from + done, 0));
    }
    _mm_sfence();
    memcpy((char *)to + done, (const char *)from + done, size - done);
    return to;
}

const Lanes *lanes_avx2(void)
{
    static const Lanes avx2 = {
        compare_integers,  compare_reals, match_spans,     widen, integer_arithmetic,
        integers_to_reals, sum_integers,  real_arithmetic, blend, sum_reals,
        copy_past_cache};
    return __builtin_cpu_supports("avx2") ? &avx2 : NULL;
}

#else

const Lanes *lanes_avx2(void)
{
    return NULL;
}

#endif
