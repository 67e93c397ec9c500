// Call the functions of rates.flang from C#. docs/targets/csharp.md has the commands.
using System;
using RatesRuntime;
using static Flang.Rates;

Parcel book = new("book 📚", 250);
Parcel piano = new("piano", 200_000);

Console.OutputEncoding = new System.Text.UTF8Encoding();
PrintPrice(book);
PrintPrice(piano);
PrintPrice(book with { Grams = 0.5 });
foreach (Parcel heavy in HeavyParcels(new[] { book, piano }, 100)) Console.WriteLine(heavy);

static void PrintPrice(Parcel parcel) {
    try {
        Console.WriteLine(ParcelPrice(parcel, new Speed_Express(4)));
    } catch (FlangException error) {
        Console.WriteLine($"{error.Code}: {error.Message}");
    }
}
