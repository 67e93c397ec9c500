"""Call the functions of rates.flang from Python. docs/targets/python.md has the commands."""

from rates import FlangError, Parcel, Speed_Express, heavy_parcels, parcel_price

book = Parcel(label="book 📚", grams=250)
piano = Parcel(label="piano", grams=200_000)

for parcel in book, piano, Parcel(label="feather", grams=0.5):
    try:
        print(parcel_price(parcel, Speed_Express(surcharge=4)))
    except FlangError as error:
        print(f"{error.code}: {error.message}")

print(heavy_parcels([book, piano], 100))
