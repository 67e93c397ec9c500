// Call the functions of rates.flang from Go. docs/targets/go.md has the commands.
package main

import (
	"errors"
	"fmt"

	rates "generated/rates/flang"
	"generated/rates/flang/rt"
)

func printPrice(parcel *rates.Parcel) {
	price, err := rates.ParcelPrice(parcel, &rates.Speed_Express{Surcharge: 4})
	var failure *rt.Error
	if errors.As(err, &failure) {
		fmt.Printf("%s: %s\n", failure.Code, failure.Message)
	} else {
		fmt.Println(price)
	}
}

func main() {
	book := &rates.Parcel{Label: rt.TextOf("book 📚"), Grams: 250}
	piano := &rates.Parcel{Label: rt.TextOf("piano"), Grams: 200_000}
	printPrice(book)
	printPrice(piano)
	printPrice(&rates.Parcel{Label: rt.TextOf("feather"), Grams: 0.5})
	printPrice(nil)

	heavy, err := rates.HeavyParcels(rt.ListOf(book, piano), 100)
	if err != nil {
		panic(err)
	}
	for _, parcel := range heavy.Items() {
		fmt.Println(parcel.Label, parcel.Grams)
	}
}
