# {{banner}}

defmodule Flang.Entry do
  @moduledoc false
  # The entry: check data against the described types, depth first, and call. A `way` leads to a
  # part of an argument, last step first, and ends with the names of the argument and the entry.
  alias Flang.{Calls, Data, Lists, Numbers, Texts}
  require Data

  # Rows are read from the last, so that places and cases are known before what holds them.
  def describe(rows, dispatch) do
    blank = %{messages: %{}, taken: [], types: %{}, entries: [], cases: [], places: []}
    List.foldr(Lists.to_list(rows), Map.put(blank, :dispatch, dispatch), &read_row(cells(&1), &2))
  end

  defp cells(row) do
    for cell <- String.split(Texts.to_utf8(row), "\t") do
      cell |> String.replace("%09", "\t") |> String.replace("%25", "%")
    end
  end

  defp read_row(cells, %{cases: cases, places: places} = program) do
    case cells do
      ["limits", steps, depth] ->
        Map.put(program, :limits, steps: String.to_integer(steps), depth: String.to_integer(depth))

      ["message", key, code, wording] ->
        %{program | messages: Map.put(program.messages, key, {code, wording})}

      ["taken", name | captures] ->
        %{program | taken: [{name, Enum.sort(captures)} | program.taken]}

      ["type", shape, sort, name, element] ->
        sort = String.to_atom(sort)
        type = %{sort: sort, name: name, element: String.to_integer(element), cases: cases}
        %{program | types: Map.put(program.types, String.to_integer(shape), type), cases: []}

      ["case", name, other, admitted] ->
        names = Enum.map(places, &elem(&1, 0))
        one = %{name: name, alias: other, admitted?: admitted == "1", names: names, places: places}
        %{program | cases: [one | cases], places: []}

      ["entry", name] ->
        %{program | entries: [{name, places} | program.entries], places: []}

      ["place", name, other, shape] ->
        %{program | places: [{name, other, String.to_integer(shape)} | places]}
    end
  end

  def call(program, position, given, limits) do
    Calls.guarded(program, fn ->
      limits = Keyword.validate!(limits, program.limits)

      for {name, limit} <- limits, limit not in 0..9_007_199_254_740_991 do
        raise ArgumentError, Calls.render("host-bad-limit", [Atom.to_string(name)])
      end

      Data.to_host(enter(program, position, Data.from_host(given), limits))
    end)
  end

  def enter(program, position, given, limits) do
    {entry, places} = Enum.at(program.entries, position)

    if length(given) > length(places) do
      Calls.fail("entry-surplus-arguments", [entry, length(places), length(given)])
    end

    {fields, []} =
      Enum.map_reduce(places, given, fn
        {name, _, shape}, [] -> refuse("entry-missing-argument", [name, entry], type(shape), "")
        {name, _, shape}, [data | rest] -> {{name, admit([name, entry], type(shape), data)}, rest}
      end)

    Calls.start(limits[:steps], limits[:depth])
    program.dispatch.(position, Data.from_fields(nil, fields))
  end

  def admit_argument(entry, {name, shape}, data), do: admit([name, entry], type(shape), data)

  @compile {:inline, type: 1}
  defp type(shape), do: Map.fetch!(Calls.program().types, shape)

  defp refuse(key, way, type, more) do
    [entry, argument | steps] = Enum.reverse(way)
    path = Enum.map_join(steps, &if(is_integer(&1), do: "[#{&1}]", else: "." <> &1))
    Calls.fail(key, [entry, argument <> path, type.name, more])
  end

  defp found(nil), do: Calls.render("found-null")
  defp found({nil, _, _, _}), do: Calls.render("found-record")
  defp found({name, _, _, _}), do: Calls.render("found-variant", [name])
  defp found(data) when is_list(data), do: Calls.render("found-list")
  defp found(data) when is_binary(data), do: Calls.render("found-string")
  defp found(data) when is_boolean(data), do: Calls.render("found-boolean")
  defp found(data), do: Calls.render("found-number", [data])

  # The data again, with the fields of each record and variant complete and in order.
  defp admit(_way, %{sort: :optional}, nil), do: nil
  defp admit(way, %{sort: :optional} = type, data), do: admit(way, type(type.element), data)

  defp admit(way, %{sort: :list} = type, items) when is_list(items) do
    Enum.with_index(items, &admit([&2 + 1 | way], type(type.element), &1))
  end

  defp admit(way, type, data) do
    cond do
      scalar?(type.sort, data) -> data
      tag = find_case(type, data) -> admit_fields(way, type, tag, data)
      true -> refuse("entry-mismatch", way, type, found(data))
    end
  end

  defp scalar?(:null, data), do: is_nil(data)
  defp scalar?(:boolean, data), do: is_boolean(data)
  defp scalar?(:string, data), do: is_binary(data)
  defp scalar?(:number, data), do: Data.is_double(data)
  defp scalar?(:nat, data), do: Numbers.nat?(data)
  defp scalar?(:integer, data), do: Numbers.integer?(data)
  defp scalar?(:weight, data), do: scalar?(:number, data) and Numbers.gte(data, 0)
  defp scalar?(sort, _data), do: sort == :data

  defp find_case(type, {nil, _, _, _}), do: if(type.sort == :record, do: 0)

  defp find_case(%{sort: :sum, cases: cases}, {name, _, _, _}), do: find_variant(cases, name, 0)

  defp find_case(%{sort: :function, cases: cases}, {name, captures, _, _}) do
    taken = {name, Enum.sort(captures)}
    taken in Calls.program().taken or Calls.fail("entry-not-taken", [name])
    Enum.find_index(cases, &(&1.admitted? and {&1.name, Enum.sort(&1.names)} == taken))
  end

  defp find_case(_type, _data), do: nil

  defp find_variant([], _name, _tag), do: nil
  defp find_variant([%{name: name} | _], name, tag), do: tag
  defp find_variant([%{alias: name} | _], name, tag), do: tag
  defp find_variant([_ | cases], name, tag), do: find_variant(cases, name, tag + 1)

  # What the program itself has made, such as a message, has its fields complete and in order.
  defp admit_fields(way, type, tag, {name, names, values, _} = data) do
    case :lists.nth(tag + 1, type.cases) do
      %{names: ^names, places: places} ->
        {name, names, List.to_tuple(admit_in_order(way, places, Tuple.to_list(values))), tag}

      %{places: places} ->
        admit_by_name(way, type, tag, places, data)
    end
  end

  defp admit_in_order(_way, [], []), do: []

  defp admit_in_order(way, [{name, _, shape} | places], [value | values]) do
    [admit([name | way], type(shape), value) | admit_in_order(way, places, values)]
  end

  defp admit_by_name(way, type, tag, places, data) do
    given =
      List.foldl(Data.fields(data), %{}, fn {key, value}, given ->
        place = List.keyfind(places, key, 0) || List.keyfind(places, key, 1)
        {name, _, _} = place || refuse("entry-unknown-field", way, type, key)
        if Map.has_key?(given, name), do: refuse("entry-repeated-field", way, type, name)
        Map.put(given, name, value)
      end)

    fields =
      for {name, _, shape} <- places do
        is_there = Map.has_key?(given, name) or type(shape).sort == :optional
        is_there or refuse("entry-missing-field", way, type, name)
        {name, admit([name | way], type(shape), given[name])}
      end

    Data.from_fields(elem(data, 0), fields, tag)
  end
end
