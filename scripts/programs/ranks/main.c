#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PAGES 5000

static int links[9 * PAGES], ends[PAGES], degrees[PAGES];
static double ranks[PAGES], shares[PAGES];

int main(int argc, char **argv) {
    long size = atol(argv[1]);
    for (int page = 1, count = 0; page <= PAGES; page++) {
        for (int each = 1; each <= page % 9 + 1; each++) {
            degrees[links[count++] = (page * page * each + each) % PAGES]++;
        }
        ends[page - 1] = count;
        ranks[page - 1] = 1;
    }
    for (long round = 0; round < size; round++) {
        for (int page = 0; page < PAGES; page++) shares[page] = ranks[page] / degrees[page];
        for (int page = 0, link = 0; page < PAGES; page++) {
            double inflow = 0;
            while (link < ends[page]) inflow += shares[links[link++]];
            ranks[page] = 0.15 + 0.85 * inflow;
        }
    }
    double sum = 0;
    for (int page = 0; page < PAGES; page++) sum += (page + 1) * ranks[page];
    printf("%.0f\n", floor(sum));
}
