#include <stdio.h>
#include <stdlib.h>

static int escape(double real, double imaginary) {
    double x = 0, y = 0;
    int count = 0;
    for (; count < 200 && x * x + y * y <= 4; count++) {
        double next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
    }
    return count;
}

int main(int count, char **words) {
    long size = atol(words[1]), sum = 0;
    for (long row = 1; row <= size; row++) {
        for (long column = 1; column <= size; column++) {
            sum += escape(3.0 * column / size - 2, 3.0 * row / size - 1.5);
        }
    }
    printf("%ld\n", sum);
}
