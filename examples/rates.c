/* Call the functions of rates.flang from C, through the header that `emit` prints:
 *
 *   flang emit examples/rates.flang --target c --no-cli --out build/rates > /dev/null
 *   make -s -C build/rates
 *   cc -I build/rates examples/rates.c build/rates/librates.a -pthread -lm -o build/rates/host
 *   build/rates/host
 */
#include <stdio.h>

#include "rates.h"

static void print_failure(const fl_context *cx) {
    printf("%s: %s\n", fl_failure_code(cx), fl_failure_message(cx));
}

static void print_price(fl_context *cx, rates_Parcel parcel, rates_Speed speed) {
    double price;
    if (rates_parcel_price(cx, parcel, speed, &price)) printf("%g\n", price);
    else print_failure(cx);
}

static void print_heavy(fl_context *cx, const rates_Parcel *parcels, size_t count) {
    fl_list all = fl_make_list(parcels, count, sizeof *parcels), heavy;
    if (rates_heavy_parcels(cx, all, 1000, &heavy)) {
        /* The result belongs to the context, and its strings have no terminator. */
        for (size_t i = 0; i < heavy.length; i++) {
            rates_Parcel parcel = FL_ITEMS(rates_Parcel, heavy)[i];
            printf("%.*s: %g g\n", (int)parcel.label.size, parcel.label.bytes, parcel.grams);
        }
    } else {
        print_failure(cx);
    }
    fl_free_list(all);
}

int main(void) {
    rates_Parcel book = {fl_string("book"), 250}, piano = {fl_string("piano"), 200000};
    rates_Speed standard = {.tag = rates_Speed__Standard};
    rates_Speed express = {.tag = rates_Speed__Express, .as.express.surcharge = 4};
    fl_context *cx = fl_open(&rates__program);
    if (!cx) return 1;

    print_price(cx, piano, standard); /* It breaks a precondition. The context stays usable. */
    print_price(cx, book, express);
    print_heavy(cx, (rates_Parcel[]){book, piano}, 2);

    fl_close(cx);
    return 0;
}
