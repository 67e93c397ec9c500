#include <stdio.h>
#include <stdlib.h>

enum { TOWNS = 20000 };

int main(int count, char **words) {
    static const int factors[] = {1, 7, 31};
    static int roads[TOWNS][3], distances[TOWNS], queue[TOWNS];
    for (int town = 0; town < TOWNS; town++) {
        for (int road = 0; road < 3; road++) roads[town][road] = (town + 1) * factors[road] % TOWNS;
    }
    long sum = 0;
    for (int start = 0, size = atoi(words[1]); start < size; start++) {
        for (int town = 0; town < TOWNS; town++) distances[town] = -1;
        distances[queue[0] = start] = 0;
        for (int first = 0, last = 1; first < last; first++) {
            for (int road = 0; road < 3; road++) {
                int town = queue[first], other = roads[town][road];
                if (distances[other] < 0) distances[queue[last++] = other] = distances[town] + 1;
            }
        }
        for (int town = 0; town < TOWNS; town++) sum += distances[town];
    }
    printf("%ld\n", sum);
}
