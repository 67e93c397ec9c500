#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BALLS = 6 };

typedef struct {
    double x, y, z;
} Vector;

static Vector balls[BALLS];

static double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static Vector along(Vector a, Vector b, double far) {
    return (Vector){a.x + b.x * far, a.y + b.y * far, a.z + b.z * far};
}

static Vector unit(Vector a) {
    double size = sqrt(dot(a, a));
    return (Vector){a.x / size, a.y / size, a.z / size};
}

static double brightness(Vector start, Vector aim, int bounces) {
    const Vector *centre = NULL;
    double least = INFINITY;
    for (const Vector *ball = balls; ball < balls + BALLS; ball++) {
        Vector offset = along(*ball, start, -1);
        double middle = dot(offset, aim), square = middle * middle - dot(offset, offset) + 1;
        if (square < 0) continue;
        double distance = middle - sqrt(square);
        if (distance >= 0.001 && distance < least) centre = ball, least = distance;
    }
    if (!centre) return 0.1;
    Vector point = along(start, aim, least), normal = along(point, *centre, -1);
    double facing = dot(normal, (Vector){0.6, 0, -0.8}), light = facing > 0 ? facing : 0;
    if (!bounces) return light;
    return light + 0.5 * brightness(point, along(aim, normal, -2 * dot(aim, normal)), bounces - 1);
}

int main(int count, char **words) {
    double size = atol(words[1]), sum = 0;
    for (int n = 1; n <= BALLS; n++) balls[n - 1] = (Vector){n * 1.5 - 5, n % 3 * 2 - 2, 6 + n % 2};
    for (int row = 1; row <= size; row++) {
        for (int column = 1; column <= size; column++) {
            Vector aim = unit((Vector){column / size - 0.5, row / size - 0.5, 1});
            sum += brightness((Vector){0, 0, 0}, aim, 3);
        }
    }
    printf("%.0f\n", floor(sum));
}
