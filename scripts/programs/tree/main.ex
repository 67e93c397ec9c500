# The height of a persistent search tree of scattered keys.
defmodule Main do
  def main do
    [size] = System.argv()
    add = fn each, tree -> insert(tree, rem(each * each * 7919, 1_000_003)) end
    IO.puts(height(Enum.reduce(1..String.to_integer(size)//1, nil, add)))
  end

  defp insert(nil, added), do: {nil, added, nil}
  defp insert({left, key, right}, added) when added < key, do: {insert(left, added), key, right}
  defp insert({left, key, right}, added), do: {left, key, insert(right, added)}

  defp height(nil), do: 0
  defp height({left, _, right}), do: 1 + max(height(left), height(right))
end
