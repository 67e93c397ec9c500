# Call the functions of rates.flang from Elixir. docs/targets/elixir.md has the commands.

book = %{label: "book 📚", grams: 250}
piano = %{label: "piano", grams: 200_000}

for parcel <- [book, piano, %{label: "feather", grams: 0.5}] do
  case Rates.parcel_price(parcel, {:Express, %{surcharge: 4}}) do
    {:ok, price} -> IO.puts(price)
    {:error, %Flang.Error{code: code, message: message}} -> IO.puts("#{code}: #{message}")
  end
end

{:ok, heavy} = Rates.heavy_parcels([book, piano], 100)
IO.puts(Enum.map_join(heavy, ", ", & &1.label))
