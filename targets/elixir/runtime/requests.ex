# {{banner}}

defmodule Flang.Requests do
  @moduledoc false
  # Answer one request. It is judged in a fixed order: its syntax, `fn`, the limits, the values of
  # `args`, and only then the entry. JSON has `{:object, pairs}` and `{:numeral, text}`.
  alias Flang.{Calls, Data, Entry, Numbers, Texts}

  @max_value_depth 100_000
  # A level of a value takes up to three of JSON.
  @max_json_depth 4 * @max_value_depth
  @escapes Map.new(Enum.zip(~c"\"\\/bfnrt", ~c"\"\\/\b\f\n\r\t"))
  @named %{"NaN" => :nan, "Infinity" => :infinity, "-Infinity" => :neg_infinity}

  def answer(program, line) do
    case Calls.guarded(program, fn -> call(program, line) end) do
      {:ok, data} -> [~s({"ok":true,"value":), tagged(data), "}"]
      {:error, error} -> refusal(error)
    end
  end

  def refusal(%{code: code, message: message}) do
    [~s({"ok":false,"code":), Texts.quoted(code), ~s(,"message":), Texts.quoted(message), "}"]
  end

  defp call(program, line) do
    request = read_request(line)
    name = request["fn"]
    is_binary(name) or Calls.fail("driver-no-function")
    limits = for {key, usual} <- program.limits, do: {key, read_limit(request, "#{key}", usual)}
    given = Map.get(request, "args", [])
    is_list(given) or Calls.fail("driver-bad-arguments")
    values = Enum.map(given, &read_tagged(&1, 0))
    position = Enum.find_index(program.entries, &(elem(&1, 0) == name))
    Entry.enter(program, position || Calls.fail("entry-unknown-function", [name]), values, limits)
  end

  defp read_request(line) do
    Process.delete(:flang_lone_surrogate)

    with {{:object, pairs}, rest} <- value(skip(line), 0), "" <- skip(rest) do
      if Process.get(:flang_lone_surrogate), do: Calls.fail("driver-surrogate")
      Map.new(pairs)
    else
      _ -> malformed()
    end
  end

  defp malformed, do: Calls.fail("driver-not-object")

  def skip(<<space, rest::binary>>) when space in ~c" \t\r", do: skip(rest)
  def skip(text), do: text

  defp value("null" <> rest, _depth), do: {nil, rest}
  defp value("true" <> rest, _depth), do: {true, rest}
  defp value("false" <> rest, _depth), do: {false, rest}
  defp value("\"" <> rest, _depth), do: string(rest, [])

  defp value(<<opener, rest::binary>>, depth) when opener in ~c"[{" do
    if depth == @max_json_depth, do: Calls.fail("driver-too-deep")
    closer = if opener == ?[, do: ?], else: ?}

    {members, rest} =
      case skip(rest) do
        <<^closer, rest::binary>> -> {[], rest}
        rest -> members(rest, closer, depth + 1, [])
      end

    {if(opener == ?[, do: members, else: {:object, members}), rest}
  end

  defp value(text, _depth) do
    case Regex.run(~r/\A-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/, text) do
      [numeral] -> {{:numeral, numeral}, String.replace_prefix(text, numeral, "")}
      nil -> malformed()
    end
  end

  defp members(text, closer, depth, done) do
    {member, rest} = if closer == ?], do: value(text, depth), else: pair(text, depth)

    case skip(rest) do
      "," <> rest -> members(skip(rest), closer, depth, [member | done])
      <<^closer, rest::binary>> -> {Enum.reverse(done, [member]), rest}
      _ -> malformed()
    end
  end

  defp pair(text, depth) do
    with "\"" <> rest <- text, {key, rest} = string(rest, []), ":" <> rest <- skip(rest) do
      {value, rest} = value(skip(rest), depth)
      {{key, value}, rest}
    else
      _ -> malformed()
    end
  end

  defp string("\"" <> rest, done), do: {IO.iodata_to_binary(Enum.reverse(done)), rest}

  defp string(<<"\\u", digits::binary-4, rest::binary>>, done) do
    with {:ok, unit} <- Base.decode16(digits, case: :mixed) do
      {letter, rest} = unescape(unit, rest)
      string(rest, [letter | done])
    else
      :error -> malformed()
    end
  end

  defp string(<<?\\, sign, rest::binary>>, done) do
    string(rest, [@escapes[sign] || malformed() | done])
  end

  defp string(<<byte, rest::binary>>, done) when byte >= 32, do: string(rest, [byte | done])
  defp string(_text, _done), do: malformed()

  defp unescape(<<code::utf16>>, rest), do: {<<code::utf8>>, rest}

  defp unescape(unit, text) do
    with <<"\\u", digits::binary-4, rest::binary>> <- text,
         {:ok, partner} <- Base.decode16(digits, case: :mixed),
         <<code::utf16>> <- unit <> partner do
      {<<code::utf8>>, rest}
    else
      _ ->
        Process.put(:flang_lone_surrogate, true)
        {"", text}
    end
  end

  defp read_limit(request, key, usual) do
    digits = with {:numeral, digits} <- Map.get(request, key, "#{usual}"), do: digits
    limit = is_binary(digits) and digits =~ ~r/\A\d{1,16}\z/ and Numbers.read_numeral(digits)
    if is_integer(limit), do: limit, else: Calls.fail("driver-bad-limit", [key])
  end

  # `depth` counts the lists, records and variants around this value.
  defp read_tagged(json, _depth) when is_atom(json), do: json
  defp read_tagged({:object, [{"s", text}]}, _depth) when is_binary(text), do: text

  defp read_tagged({:object, [{"n", text}]}, _depth) when is_binary(text) do
    with :nan <- Numbers.read_numeral(text) do
      @named[text] || Calls.fail("driver-bad-number", [Texts.quoted(text)])
    end
  end

  defp read_tagged(json, depth) do
    {name, parts} =
      case with({:object, pairs} <- json, do: {:object, List.keysort(pairs, 0)}) do
        {:object, [{"l", parts}]} -> {:list, parts}
        {:object, [{"r", parts}]} -> {nil, parts}
        {:object, [{"v", name}]} when is_binary(name) -> {name, []}
        {:object, [{"f", parts}, {"v", name}]} when is_binary(name) -> {name, parts}
        _ -> {nil, nil}
      end

    cond do
      not is_list(parts) -> Calls.fail("driver-bad-value")
      depth == @max_value_depth -> Calls.fail("driver-too-deep")
      name == :list -> Enum.map(parts, &read_tagged(&1, depth + 1))
      true -> Data.from_fields(name, read_fields(parts, %{}, depth + 1))
    end
  end

  defp read_fields([], _seen, _depth), do: []

  defp read_fields([[name, json] | rest], seen, depth) when is_binary(name) do
    if seen[name], do: Calls.fail("driver-repeated-field", [Texts.quoted(name)])
    field = {name, read_tagged(json, depth)}
    [field | read_fields(rest, Map.put(seen, name, true), depth)]
  end

  defp read_fields(_pairs, _seen, _depth), do: Calls.fail("driver-bad-value")

  defp tagged(nil), do: "null"
  defp tagged(data) when is_boolean(data), do: Atom.to_string(data)
  defp tagged(data) when is_binary(data), do: [~s({"s":), Texts.quoted(data), "}"]
  defp tagged(:neg_zero), do: ~s({"n":"-0"})

  defp tagged(items) when is_list(items) do
    [~s({"l":[), Enum.map_intersperse(items, ",", &tagged/1), "]}"]
  end

  defp tagged({name, _, _, _} = made) do
    opening = if name, do: [~s({"v":), Texts.quoted(name), ~s(,"f":[)], else: ~s({"r":[)
    field = fn {name, value} -> ["[", Texts.quoted(name), ",", tagged(value), "]"] end
    [opening, Enum.map_intersperse(Data.fields(made), ",", field), "]}"]
  end

  defp tagged(number), do: [~s({"n":"), Numbers.text(number), ~s("})]
end
