#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 4096 };

typedef struct {
    double real, imaginary;
} Complex;

static Complex turns[SAMPLES / 2] = {{1, 0}};

static Complex product(Complex a, Complex b) {
    return (Complex){a.real * b.real - a.imaginary * b.imaginary,
                     a.real * b.imaginary + a.imaginary * b.real};
}

static void transform(const Complex *signal, Complex *result, int stride) {
    int half = SAMPLES / stride / 2;
    if (!half) {
        *result = *signal;
        return;
    }
    transform(signal, result, 2 * stride);
    transform(signal + stride, result + half, 2 * stride);
    for (int at = 0; at < half; at++) {
        Complex a = result[at], b = product(result[at + half], turns[at * stride]);
        result[at] = (Complex){a.real + b.real, a.imaginary + b.imaginary};
        result[at + half] = (Complex){a.real - b.real, a.imaginary - b.imaginary};
    }
}

int main(int count, char **words) {
    static Complex signal[SAMPLES], spectrum[SAMPLES];
    const Complex root = {0.9999988234517019, -0.0015339801862847655};
    for (int at = 1; at < SAMPLES / 2; at++) turns[at] = product(turns[at - 1], root);
    double sum = 0;
    for (long seed = 1, size = atol(words[1]); seed <= size; seed++) {
        for (long each = 1; each <= SAMPLES; each++) {
            signal[each - 1] = (Complex){each * (each + seed) % 101, 0};
        }
        transform(signal, spectrum, 1);
        for (const Complex *z = spectrum; z < spectrum + SAMPLES; z++) {
            sum += sqrt(z->real * z->real + z->imaginary * z->imaginary);
        }
    }
    printf("%.0f\n", floor(sum));
}
