# {{banner}}

defmodule Flang.Lists do
  @moduledoc false
  # A list is `{first, count, made, changed}`. Its items have the indexes from `first` on, which may
  # be negative. Those that it was made with are in a tuple, and any added or replaced since are in
  # a map, so both ends and every position are reached in near constant time.
  alias Flang.{Calls, Numbers}

  @type t(item) :: {integer(), non_neg_integer(), tuple(), %{integer() => item}}

  @largest_tuple 16_777_215
  @longest 4_294_967_296

  @compile {:inline, at: 3}

  defmacro of(items), do: quote(do: {0, unquote(length(items)), {unquote_splicing(items)}, %{}})

  def from_list(items) when length(items) > @largest_tuple do
    {made, others} = Enum.split(items, @largest_tuple)
    List.foldl(others, from_list(made), &append/2)
  end

  def from_list(items) do
    made = List.to_tuple(items)
    {0, tuple_size(made), made, %{}}
  end

  # A loop that makes a list gathers a reversed one of Elixir's.
  def room(_source), do: []
  def finish(gathered) when is_list(gathered), do: from_list(:lists.reverse(gathered))
  def finish(list), do: list

  defp at(made, changed, index) do
    case changed do
      %{^index => item} -> item
      _ -> elem(made, index)
    end
  end

  def to_list({0, count, made, changed}) when count == tuple_size(made) and changed == %{},
    do: Tuple.to_list(made)

  def to_list(list), do: list |> fold([], &[&1 | &2]) |> :lists.reverse()

  def fold({first, count, made, changed}, start, step) do
    fold(made, changed, first, first + count, start, step)
  end

  defp fold(_made, _changed, stop, stop, value, _step), do: value

  defp fold(made, changed, index, stop, value, step) do
    fold(made, changed, index + 1, stop, step.(at(made, changed, index), value), step)
  end

  def fold_while({_, 0, _, _}, value, _step), do: value

  def fold_while({first, count, made, changed} = list, value, step) do
    step.(head(list), value) and fold_while({first + 1, count - 1, made, changed}, true, step)
  end

  def size({_, count, _, _}), do: count

  def item(position, {first, count, made, changed})
      when is_integer(position) and position >= 1 and position <= count,
      do: at(made, changed, first + position - 1)

  def item(position, list) do
    key = if Numbers.whole?(position), do: "item-range", else: "item-fraction"
    Calls.fail(key, [position, size(list)])
  end

  def head({_, 0, _, _}), do: Calls.fail("head-empty")
  def head({first, _, made, changed}), do: at(made, changed, first)

  def tail({_, 0, _, _}), do: Calls.fail("tail-empty")

  def tail({first, count, made, changed}) do
    {first + 1, count - 1, made, Map.delete(changed, first)}
  end

  def append(item, {first, count, made, changed}) do
    {first, count + 1, made, Map.put(changed, first + count, item)}
  end

  def prepend(item, {first, count, made, changed}) do
    {first - 1, count + 1, made, Map.put(changed, first - 1, item)}
  end

  def replace({first, count, made, changed}, position, item)
      when is_integer(position) and position >= 1 and position <= count,
      do: {first, count, made, Map.put(changed, first + position - 1, item)}

  def replace(list, _position, _item), do: list

  def slice({first, count, made, changed}, start, stop) when start != :nan and stop != :nan do
    offset = Numbers.clamp(start, 1, count + 1, &ceil/1) - 1
    {first + offset, Numbers.clamp(stop, offset, count, &floor/1) - offset, made, changed}
  end

  def slice(_list, _start, _stop), do: from_list([])

  # A much shorter list is added to the longer.
  def concatenate(left, right) do
    cond do
      size(right) * 8 <= size(left) -> fold(right, left, &append/2)
      size(left) * 8 <= size(right) -> List.foldr(to_list(left), right, &prepend/2)
      true -> from_list(to_list(left) ++ to_list(right))
    end
  end

  # How many indexes there are from 0 to `last`.
  defp count_up_to(last) do
    if Numbers.gte(last, @longest), do: Calls.fail("out-of-memory")
    if Numbers.gte(last, 0), do: floor(Numbers.unsigned_zero(last)) + 1, else: 0
  end

  def numbers_from(start, stop), do: count_on(start, count_up_to(Numbers.sub(stop, start)), [])

  defp count_on(_next, 0, done), do: finish(done)
  defp count_on(next, left, done), do: count_on(Numbers.add(next, 1), left - 1, [next | done])

  def repeat(item, count), do: from_list(List.duplicate(item, count_up_to(Numbers.sub(count, 1))))
end
