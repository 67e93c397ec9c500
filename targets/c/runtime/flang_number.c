/* Numbers to and from text. The C library only ever sees digits and an exponent, since its decimal
 * point follows the locale. */
#include "flang_inside.h"

#include <math.h>
#include <stdio.h>

#define MAX_EXPONENT 99999999999LL /* Far past any number of digits. */
#define EXACT_DIGITS 15 /* So many always fit in a double. */
#define FIXED_ONE ((uint64_t)1 << 60)

/* The value 0.digits × 10^point. */
typedef struct decimal {
    char digits[32];
    int count, point;
} decimal;

/* Whole numbers of any sign, and large ones, are still divided faster than by `fmod`. */
double fl_modulo_slowly(double left, double right) {
    if (fabs(left) < 0x1p63 && right >= 1 && right < 0x1p63) {
        int64_t whole = (int64_t)left, divisor = (int64_t)right;
        if ((double)whole == left && (double)divisor == right) {
            return copysign((double)(whole % divisor), left);
        }
    }
    return fmod(left, right);
}

static fl_bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static double decimal_value(const decimal *number) {
    char text[48];
    snprintf(text, sizeof text, "%.*se%d", number->count, number->digits,
             number->point - number->count);
    return strtod(text, NULL);
}

static decimal rounded(double number, int count) {
    char text[48];
    decimal result = {{0}, 0, 0};
    const char *next = text;
    snprintf(text, sizeof text, "%.*e", count - 1, number);
    for (; *next != 'e'; next++) {
        if (is_digit(*next)) result.digits[result.count++] = *next;
    }
    result.point = atoi(next + 1) + 1;
    return result;
}

/* Writes backwards, and gives the start. */
static char *write_whole(char *end, int64_t number) {
    do *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

/* A normal number that has 15 digits or fewer shows them when rounded to 15. */
static decimal search_digits(double number) {
    decimal result;
    for (int count = number < 2.3e-308 ? 1 : 15;; count++) {
        result = rounded(number, count);
        double value = decimal_value(&result);
        if (value == number) break;
        /* Above a power of two the gap is wider, so the next string up may still read back. */
        if (value < number && result.digits[count - 1] != '9') {
            result.digits[count - 1]++;
            if (decimal_value(&result) == number) break;
        }
    }
    return result;
}

static decimal shortest(double number) {
    decimal result = search_digits(number);
    while (result.digits[result.count - 1] == '0') result.digits[--result.count] = '\0';
    return result;
}

/* A number below 16, in units of 2^-120, as two words of 60 bits. */
typedef struct fixed {
    uint64_t high, low;
} fixed;

static fixed fixed_of(double fraction) {
    int64_t high = (int64_t)(fraction * 0x1p60);
    int64_t low = (int64_t)((fraction * 0x1p60 - (double)high) * 0x1p60);
    return (fixed){(uint64_t)high, (uint64_t)low};
}

static fixed carried(uint64_t high, uint64_t low) {
    return (fixed){high + (low >> 60), low & (FIXED_ONE - 1)};
}

static fl_bool is_less(fixed left, fixed right) {
    return left.high < right.high || (left.high == right.high && left.low < right.low);
}

/* A number from 1e-6 up that has a fraction, in exact arithmetic. Digits are made until what is
 * left is within half the gap to the next double (Steele and White 1990). The gap below a power of
 * two is narrower, but here such a number shows all its digits first. */
FL_APART static fl_text fraction_text(fl_context *cx, double number) {
    char text[48], *end = text + 20;
    double size = fabs(number), whole = fl_floor(size), half_gap;
    uint64_t bits = ((fl_number_bits(size) >> 52) - 53) << 52;
    memcpy(&half_gap, &bits, sizeof bits);
    char *start = write_whole(end, (int64_t)whole);
    if (number < 0) *--start = '-';
    *end++ = '.';
    for (fixed rest = fixed_of(size - whole), margin = fixed_of(half_gap);;) {
        rest = carried(rest.high * 10, rest.low * 10);
        margin = carried(margin.high * 10, margin.low * 10);
        *end++ = (char)('0' + (rest.high >> 60));
        rest.high &= FIXED_ONE - 1;
        fl_bool may_drop = is_less(rest, margin);
        fl_bool may_raise = carried(rest.high + margin.high, rest.low + margin.low).high >> 60 != 0;
        if (!may_drop && !may_raise) continue;
        /* A tie goes to the even digit. */
        fixed evened = {rest.high, rest.low + (end[-1] & 1)};
        if (may_raise && (!may_drop || is_less((fixed){FIXED_ONE / 2, 0}, evened))) end[-1]++;
        return fl_text_copy(cx, start, (size_t)(end - start));
    }
}

#define TEN(before) \
    before "0" before "1" before "2" before "3" before "4" \
    before "5" before "6" before "7" before "8" before "9"
#define HUNDRED(before) \
    TEN(before "0") TEN(before "1") TEN(before "2") TEN(before "3") TEN(before "4") \
    TEN(before "5") TEN(before "6") TEN(before "7") TEN(before "8") TEN(before "9")

/* A number below 1000 needs no memory: its digits are here, from 000 to 999. */
static const char small_numbers[] = HUNDRED("0") HUNDRED("1") HUNDRED("2") HUNDRED("3") HUNDRED("4")
    HUNDRED("5") HUNDRED("6") HUNDRED("7") HUNDRED("8") HUNDRED("9");

fl_bytes fl_bytes_of_whole(fl_context *cx, int64_t number, uint64_t *sizes) {
    if (number >= 0 && number < 1000) {
        uint32_t size = number < 10 ? 1 : number < 100 ? 2 : 3;
        const char *start = small_numbers + 3 * number + 3 - size;
        return fl_unsized((fl_text){start, NULL, size, size}, sizes);
    }
    uint64_t rest = (uint64_t)(number < 0 ? -number : number);
    size_t digits = 1;
    for (uint64_t limit = 10; limit <= rest; limit *= 10) digits++;
    fl_text text = fl_new_text(cx, 0, digits + (number < 0), 0, digits + (number < 0));
    char *place = (char *)text.bytes + text.size;
    for (; digits >= 3; digits -= 3, rest /= 1000) {
        memcpy(place -= 3, small_numbers + 3 * (rest % 1000), 3);
    }
    if (digits) place = write_whole(place, (int64_t)rest);
    if (number < 0) place[-1] = '-';
    return fl_unsized(text, sizes);
}

/* A sum is rounded only where it passes zero or a power of two, so the steps between are one. */
double fl_count_on_slowly(double number, double steps) {
    while (steps > 0 && number + 1 != number && !isnan(number)) {
        int exponent;
        frexp(number, &exponent);
        double gap = number < 0 ? -number : ldexp(1, exponent) - number;
        double stride = fabs(number) > FL_MAX_WHOLE ? 1 : fmin(steps, fmax(1, ceil(gap)));
        number += stride;
        steps -= stride;
    }
    return number;
}

/* Of a number that is huge, tiny or not finite. */
FL_APART static fl_text extreme_text(fl_context *cx, double number) {
    static const char zeros[] = "000000000000000000000";
    if (isnan(number)) return FL_TEXT("NaN");
    if (isinf(number)) return number < 0 ? FL_TEXT("-Infinity") : FL_TEXT("Infinity");
    decimal d = shortest(fabs(number));
    const char *sign = number < 0 ? "-" : "";
    char text[96];
    if (d.count <= d.point && d.point <= 21) {
        sprintf(text, "%s%s%.*s", sign, d.digits, d.point - d.count, zeros);
    } else {
        sprintf(text, "%s%c%s%se%+d", sign, *d.digits, d.count > 1 ? "." : "", d.digits + 1,
                d.point - 1);
    }
    return fl_text_copy(cx, text, strlen(text));
}

fl_bytes fl_bytes_of_number(fl_context *cx, double number, uint64_t *sizes) {
    if (fl_is_integer(number)) return fl_bytes_of_whole(cx, (int64_t)number, sizes);
    fl_bool is_plain = fabs(number) >= 1e-6 && fabs(number) < FL_MAX_WHOLE;
    return fl_unsized(is_plain ? fraction_text(cx, number) : extreme_text(cx, number), sizes);
}

static const char *after_digits(const char *next, const char *end) {
    while (next < end && is_digit(*next)) next++;
    return next;
}

static const char *after_sign(const char *next, const char *end) {
    return next + (next < end && (*next == '+' || *next == '-'));
}

/* Most numerals are a few digits, perhaps with a minus and a point. The digits and the power of ten
 * are then exact, so one division rounds well (Clinger 1990). */
FL_INLINE fl_bool read_short(const char *bytes, size_t size, double *number) {
    if (!size || size > EXACT_DIGITS || !is_digit(bytes[size - 1])) return 0;
    int64_t digits = 0, power = 0;
    for (size_t i = *bytes == '-'; i < size; i++) {
        if (is_digit(bytes[i])) {
            digits = digits * 10 + (bytes[i] - '0');
            power *= 10;
        } else if (bytes[i] == '.' && !power) {
            power = 1;
        } else {
            return 0;
        }
    }
    *number = power ? (double)digits / (double)power : (double)digits;
    if (*bytes == '-') *number = -*number;
    return 1;
}

/* Whether the whole text fits the pattern of `to number`. The number may come out infinite. */
fl_bool fl_read_number(fl_context *cx, fl_text text, double *number) {
    if (read_short(text.bytes, text.size, number)) return 1;
    const char *end = text.bytes + text.size, *whole = after_sign(text.bytes, end);
    const char *point = after_digits(whole, end);
    const char *fraction = point + (point < end && *point == '.'),
               *last = after_digits(fraction, end);
    if (last == whole || (fraction != point && last == fraction)) return 0;
    long long exponent = 0;
    if (last != end) {
        const char *digit = after_sign(last + 1, end);
        if ((*last != 'e' && *last != 'E') || digit == end || after_digits(digit, end) != end) {
            return 0;
        }
        for (; digit < end && exponent < MAX_EXPONENT; digit++) {
            exponent = exponent * 10 + (*digit - '0');
        }
        if (last[1] == '-') exponent = -exponent;
    }
    size_t before = (size_t)(point - whole), after = (size_t)(last - fraction);
    size_t size = before + after + 24;
    char *digits = fl_allocate(cx, size);
    memcpy(digits, whole, before);
    memcpy(digits + before, fraction, after);
    snprintf(digits + before + after, 24, "e%lld", exponent - (long long)after);
    *number = strtod(digits, NULL);
    fl_cell_free(cx, digits, size);
    if (*text.bytes == '-') *number = -*number;
    return 1;
}

static fl_bool is_blank(uint32_t code) {
    return (code >= 0x9 && code <= 0xD) || (code >= 0x2000 && code <= 0x200A) || code == 0x20 ||
           code == 0xA0 || code == 0x1680 || code == 0x2028 || code == 0x2029 || code == 0x202F ||
           code == 0x205F || code == 0x3000 || code == 0xFEFF;
}

static fl_text stripped(fl_text text) {
    while (text.size && is_blank(fl_character_code(text.bytes))) text = fl_text_rest(text);
    const char *end = text.bytes;
    for (fl_text rest = text; rest.size; rest = fl_text_rest(rest)) {
        if (!is_blank(fl_character_code(rest.bytes))) end = fl_text_rest(rest).bytes;
    }
    return fl_text_view(text.bytes, (size_t)(end - text.bytes));
}

double fl_words_to_number(fl_context *cx, FL_IN_WORDS(text)) {
    FL_FROM_WORDS(text);
    double number;
    if (read_short(text.bytes, text.size, &number)) return number;
    fl_bool fits = fl_read_number(cx, stripped(text), &number);
    if (fits && !isinf(number)) return number;
    fl_text quoted = fl_quote(cx, text);
    fl_fail(cx, fits ? "to-number-infinite" : "to-number-malformed", 1, &quoted);
}

fl_bool fl_text_is_number(fl_context *cx, fl_text text) {
    double number;
    return fl_read_number(cx, stripped(text), &number) && !isinf(number);
}

fl_text fl_text_number_refusal(fl_context *cx, fl_text text) {
    double number;
    fl_bool fits = fl_read_number(cx, stripped(text), &number);
    fl_text quoted = fl_quote(cx, text);
    fl_text message = fl_render(cx, fits ? "refusal-infinite" : "refusal-malformed", 1, &quoted);
    fl_text_drop(cx, quoted);
    return message;
}
