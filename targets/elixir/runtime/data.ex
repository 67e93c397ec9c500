# {{banner}}

defmodule Flang.Data do
  @moduledoc false
  # Data, the outside form of a value: nil, a boolean, a number, UTF-8, a list, or a variant, which
  # is `{name, names, values, tag}`. A record has the name nil. Given a type, `tag` is its case.
  alias Flang.{Calls, Lists, Numbers, Texts}

  @type t :: nil | boolean() | Numbers.t() | String.t() | [t()] | made()
  @type made :: {String.t() | nil, [String.t()], tuple(), non_neg_integer()}

  defguard is_double(data)
           when is_number(data) or data in [:nan, :infinity, :neg_infinity, :neg_zero]

  def made(shape, tag, values) do
    %{types: %{^shape => %{sort: sort, cases: cases}}} = Calls.program()
    %{name: name, names: names} = :lists.nth(tag + 1, cases)
    {if(sort != :record, do: name), names, List.to_tuple(Lists.to_list(values)), tag}
  end

  def from_fields(name, fields, tag \\ 0) do
    {names, values} = Enum.unzip(fields)
    {name, names, List.to_tuple(values), tag}
  end

  def fields({_, names, values, _}), do: Enum.zip(names, Tuple.to_list(values))
  def tag({_, _, _, tag}), do: tag
  def part({_, _, values, _}, index), do: elem(values, index)

  def same?(a, b), do: unordered(a) === unordered(b)

  defp unordered(items) when is_list(items), do: Enum.map(items, &unordered/1)

  defp unordered({name, _, _, _} = made) do
    {name, Map.new(fields(made), fn {key, value} -> {key, unordered(value)} end)}
  end

  defp unordered(scalar), do: scalar

  def text(nil), do: Texts.from_utf8("ничто")
  def text(data) when is_boolean(data), do: Texts.from_utf8(if data, do: "да", else: "нет")
  def text(data) when is_binary(data), do: Texts.from_utf8(data)
  def text(data) when is_double(data), do: Numbers.text(data)
  def text(_data), do: Calls.fail("no-text")

  def from_host(value) when is_float(value), do: Numbers.from_float(value)
  def from_host(value) when abs(value) < 0x20000000000000, do: value
  def from_host(value) when is_integer(value), do: Numbers.read_numeral(Integer.to_string(value))
  def from_host(value) when is_double(value) or is_boolean(value) or is_nil(value), do: value
  def from_host(items) when length(items) >= 0, do: Enum.map(items, &from_host/1)
  def from_host(%{} = members), do: from_members(nil, members)
  def from_host({name, %{} = members}), do: from_members(host_name(name), members)

  def from_host(text) when is_binary(text) do
    if String.valid?(text), do: text, else: Calls.fail("host-not-value")
  end

  def from_host(_other), do: Calls.fail("host-not-value")

  defp from_members(name, members) do
    members = Map.delete(members, :__struct__)
    names = :lists.map(&host_name/1, Map.keys(members))
    {name, names, List.to_tuple(:lists.map(&from_host/1, Map.values(members))), 0}
  end

  defp host_name(name) when is_atom(name), do: Atom.to_string(name)
  defp host_name(_other), do: Calls.fail("host-not-value")

  def to_host(:neg_zero), do: :erlang.binary_to_float("-0.0")
  def to_host(items) when is_list(items), do: Enum.map(items, &to_host/1)

  def to_host({name, _, _, _} = made) do
    members = Map.new(fields(made), fn {key, value} -> {String.to_atom(key), to_host(value)} end)
    if name, do: {String.to_atom(name), members}, else: members
  end

  def to_host(scalar), do: scalar
end
