"""Call the functions of rates.flang from Python: .venv/bin/python examples/rates.py"""

from pathlib import Path

import flang

rates = flang.load(Path(__file__).with_name("rates.flang"))

print(rates["Postage"](250), rates.postage(grams=250))

book, piano = {"label": "book", "grams": 250}, {"label": "piano", "grams": 200_000}
print(rates.parcel_price(book, {"variant": "Express", "fields": {"surcharge": 4}}))
print(rates.heavy_parcels([book, piano], limit=1000))

try:
    rates.parcel_price(piano, {"variant": "Standard"})
except flang.FlangError as error:
    print(error.code, error.message)
