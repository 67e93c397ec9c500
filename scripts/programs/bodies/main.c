#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT 50

typedef struct {
    double x, y, vx, vy, mass;
} Body;

int main(int count, char **words) {
    Body bodies[COUNT], *end = bodies + COUNT;
    for (int each = 1; each <= COUNT; each++) {
        bodies[each - 1] = (Body){each % 7, each % 11, 0, 0, 1 + each % 3};
    }
    for (long ticks = atol(words[1]); ticks > 0; ticks--) {
        for (Body *body = bodies; body < end; body++) {
            double vx = body->vx, vy = body->vy;
            for (const Body *other = bodies; other < end; other++) {
                double dx = other->x - body->x, dy = other->y - body->y;
                double square = dx * dx + dy * dy + 0.5;
                double pull = 0.001 * other->mass / (square * sqrt(square));
                vx += dx * pull;
                vy += dy * pull;
            }
            body->vx = vx;
            body->vy = vy;
        }
        for (Body *body = bodies; body < end; body++) {
            body->x += 0.001 * body->vx;
            body->y += 0.001 * body->vy;
        }
    }
    double spread = 0;
    for (Body *body = bodies; body < end; body++) spread += body->x * body->x + body->y * body->y;
    printf("%.0f\n", floor(1000 * spread));
}
