#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT 5000

typedef struct {
    char *customer;
    long region, quantity, price;
} Order;

static long takings(const Order *orders, long region) {
    long sum = 0;
    for (int i = 0; i < COUNT; i++) {
        if (orders[i].region != region) continue;
        long amount = orders[i].quantity * orders[i].price;
        if (amount > 500) sum += amount - 50;
    }
    return sum;
}

int main(int count, char **words) {
    Order *orders = malloc(COUNT * sizeof *orders);
    for (int each = 1; each <= COUNT; each++) {
        char customer[32];
        snprintf(customer, sizeof customer, "customer %d", each);
        orders[each - 1] = (Order){strdup(customer), each % 4, each % 13, 100 + each % 97};
    }
    long sum = 0;
    for (long days = atol(words[1]); days > 0; days--) {
        for (int i = 0; i < COUNT; i++) {
            orders[i].quantity = orders[i].quantity < 20 ? orders[i].quantity + 1 : 1;
        }
        sum += takings(orders, days % 4);
    }
    printf("%ld\n", sum);
}
