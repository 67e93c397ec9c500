# The total length of the Collatz sequences that start at 1 to `size`.
defmodule Main do
  def main do
    [size] = System.argv()
    IO.puts(Enum.reduce(1..String.to_integer(size)//1, 0, &steps/2))
  end

  defp steps(1, count), do: count
  defp steps(value, count) when rem(value, 2) == 0, do: steps(div(value, 2), count + 1)
  defp steps(value, count), do: steps(value * 3 + 1, count + 1)
end
