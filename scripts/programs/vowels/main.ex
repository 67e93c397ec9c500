# Write lines, split them into words, and count the vowels of each word.
defmodule Main do
  def main do
    [size] = System.argv()
    IO.puts(Enum.reduce(1..String.to_integer(size)//1, 0, &add_line/2))
  end

  defp add_line(each, sum) do
    line = "parcel #{each} weighs #{each * 3} grams today"
    Enum.reduce(String.split(line, " "), sum, &(&2 + vowels(&1)))
  end

  defp vowels(word), do: Enum.count(String.to_charlist(word), &(&1 in ~c"aeiou"))
end
