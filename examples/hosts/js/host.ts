// Call the functions of rates.flang from TypeScript. docs/targets/js.md has the commands.
import { FlangError, heavyParcels, type Parcel, parcelPrice } from "./rates.js";

const book: Parcel = { label: "book 📚", grams: 250 };
const piano: Parcel = { label: "piano", grams: 200_000 };

function printPrice(parcel: Parcel): void {
  try {
    console.log(parcelPrice(parcel, { variant: "Express", fields: { surcharge: 4 } }));
  } catch (error) {
    if (!(error instanceof FlangError)) throw error;
    console.log(`${error.code}: ${error.message}`);
  }
}

printPrice(book);
printPrice(piano);
printPrice({ label: "feather", grams: 0.5 });
console.log(JSON.stringify(heavyParcels([book, piano], 100)));
