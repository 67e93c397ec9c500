/* Numbers to and from text. The C library only ever sees digits and an exponent, since its decimal
 * point follows the locale. */
#include "flang_inside.h"

#include <math.h>
#include <stdio.h>

#define MAX_EXPONENT 99999999999LL /* Far past any number of digits. */
#define LAST_EXACT_POWER 22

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
        if (*next >= '0' && *next <= '9') result.digits[result.count++] = *next;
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

/* Most numbers have at most 15 digits. If so, they are a whole number divided by a power of ten,
 * both exact, and one division proves it (Clinger 1990). */
static fl_bool find_few_digits(double number, decimal *result) {
    char text[24], *end = text + sizeof text;
    double power = 1;
    int scale = 0;
    if (number < 1e-7 || number >= 1e15) return 0;
    for (; scale < LAST_EXACT_POWER && number * power < 1e14; scale++) power *= 10;
    int64_t whole = (int64_t)(number * power + 0.5);
    if ((double)whole / power != number) return 0;
    const char *start = write_whole(end, whole);
    *result = (decimal){{0}, (int)(end - start), (int)(end - start) - scale};
    memcpy(result->digits, start, (size_t)result->count);
    return 1;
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
    decimal result;
    if (!find_few_digits(number, &result)) result = search_digits(number);
    while (result.digits[result.count - 1] == '0') result.digits[--result.count] = '\0';
    return result;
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

static fl_text whole_text(fl_context *cx, int64_t number) {
    if (number >= 0 && number < 1000) {
        uint32_t size = number < 10 ? 1 : number < 100 ? 2 : 3;
        return (fl_text){small_numbers + 3 * number + 3 - size, NULL, size, size};
    }
    uint64_t rest = (uint64_t)(number < 0 ? -number : number);
    size_t digits = 1;
    for (uint64_t limit = 10; limit <= rest; limit *= 10) digits++;
    fl_text text = fl_new_text(cx, digits + (number < 0), digits + (number < 0));
    char *place = (char *)text.bytes + text.size;
    for (; digits >= 3; digits -= 3, rest /= 1000) {
        memcpy(place -= 3, small_numbers + 3 * (rest % 1000), 3);
    }
    if (digits) place = write_whole(place, (int64_t)rest);
    if (number < 0) place[-1] = '-';
    return text;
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

fl_text fl_number_text(fl_context *cx, double number) {
    static const char zeros[] = "000000000000000000000";
    if (fl_is_integer(number)) return whole_text(cx, (int64_t)number);
    if (isnan(number)) return FL_TEXT("NaN");
    if (isinf(number)) return number < 0 ? FL_TEXT("-Infinity") : FL_TEXT("Infinity");
    decimal d = shortest(fabs(number));
    const char *sign = number < 0 ? "-" : "";
    char text[96];
    if (d.count <= d.point && d.point <= 21) {
        sprintf(text, "%s%s%.*s", sign, d.digits, d.point - d.count, zeros);
    } else if (0 < d.point && d.point <= 21) {
        sprintf(text, "%s%.*s.%s", sign, d.point, d.digits, d.digits + d.point);
    } else if (-6 < d.point && d.point <= 0) {
        sprintf(text, "%s0.%.*s%s", sign, -d.point, zeros, d.digits);
    } else {
        sprintf(text, "%s%c%s%se%+d", sign, *d.digits, d.count > 1 ? "." : "", d.digits + 1,
                d.point - 1);
    }
    return fl_text_copy(cx, text, strlen(text));
}

static const char *after_digits(const char *next, const char *end) {
    while (next < end && *next >= '0' && *next <= '9') next++;
    return next;
}

static const char *after_sign(const char *next, const char *end) {
    return next + (next < end && (*next == '+' || *next == '-'));
}

/* Whether the whole text fits the pattern of `to number`. The number may come out infinite. */
fl_bool fl_read_number(fl_context *cx, fl_text text, double *number) {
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
    if (point == end && point - whole <= 15) {
        for (*number = 0; whole < point; whole++) *number = *number * 10 + (*whole - '0');
    } else {
        size_t before = (size_t)(point - whole), after = (size_t)(last - fraction);
        size_t size = before + after + 24;
        char *digits = fl_allocate(cx, size);
        memcpy(digits, whole, before);
        memcpy(digits + before, fraction, after);
        snprintf(digits + before + after, 24, "e%lld", exponent - (long long)after);
        *number = strtod(digits, NULL);
        fl_cell_free(cx, digits, size);
    }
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

double fl_text_to_number(fl_context *cx, fl_text text) {
    double number;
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
