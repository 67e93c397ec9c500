# {{banner}}

defmodule Flang.Texts do
  @moduledoc false
  # A string of ASCII is a binary, and any other is `{:wide, utf32}`, so a position is an offset.
  # Joining long ones gives `{:rope, size, height, left, right}`, a balanced tree of the two forms.
  import Bitwise
  alias Flang.{Calls, Lists, Numbers}

  @type t :: binary() | {:wide, binary()} | {:rope, pos_integer(), pos_integer(), t(), t()}

  # Strings are copied to join them up to this size.
  @leaf 128

  defmacro wide(literal), do: from_utf8(literal)

  def from_utf8(utf8), do: if(ascii?(utf8), do: utf8, else: {:wide, utf32(utf8)})

  defp ascii?(<<byte, rest::binary>>) when byte < 128, do: ascii?(rest)
  defp ascii?(rest), do: rest == ""

  defp utf32({:wide, codes}), do: codes
  defp utf32(utf8), do: :unicode.characters_to_binary(utf8, :utf8, :utf32)

  def to_utf8(text) when is_binary(text), do: text
  def to_utf8(text), do: IO.iodata_to_binary(iodata(text))

  defp iodata({:wide, codes}), do: :unicode.characters_to_binary(codes, :utf32, :utf8)
  defp iodata({:rope, _, _, left, right}), do: [iodata(left), iodata(right)]
  defp iodata(ascii), do: ascii

  def size({:wide, codes}), do: byte_size(codes) >>> 2
  def size({:rope, size, _, _, _}), do: size
  def size(ascii), do: byte_size(ascii)

  def same?(a, b) when is_binary(a) and is_binary(b), do: a === b
  def same?({:wide, a}, {:wide, b}), do: a === b
  def same?(a, b), do: size(a) == size(b) and to_utf8(a) === to_utf8(b)

  def concat("", b), do: b
  def concat(a, ""), do: a

  def concat(a, b) do
    cond do
      height(a) > height(b) + 1 -> balance(elem(a, 3), concat(elem(a, 4), b))
      height(b) > height(a) + 1 -> balance(concat(a, elem(b, 3)), elem(b, 4))
      size(a) + size(b) > @leaf or height(a) + height(b) > 0 -> rope(a, b)
      is_binary(a) and is_binary(b) -> IO.iodata_to_binary([a, b])
      true -> {:wide, IO.iodata_to_binary([utf32(a), utf32(b)])}
    end
  end

  defp height({:rope, _, height, _, _}), do: height
  defp height(_leaf), do: 0

  defp rope(a, b), do: {:rope, size(a) + size(b), max(height(a), height(b)) + 1, a, b}

  defp balance(a, b) do
    case height(a) - height(b) do
      lean when lean > 1 ->
        {:rope, _, _, outer, inner} = a

        if height(outer) >= height(inner),
          do: rope(outer, rope(inner, b)),
          else: rope(rope(outer, elem(inner, 3)), rope(elem(inner, 4), b))

      lean when lean < -1 ->
        {:rope, _, _, inner, outer} = b

        if height(outer) >= height(inner),
          do: rope(rope(a, inner), outer),
          else: rope(rope(a, elem(inner, 3)), rope(elem(inner, 4), outer))

      _ ->
        rope(a, b)
    end
  end

  def join_parts(parts) do
    if Enum.all?(parts, &(is_binary(&1) and byte_size(&1) <= @leaf)),
      do: IO.iodata_to_binary(parts),
      else: List.foldl(parts, "", &concat(&2, &1))
  end

  def join(parts, separator) do
    from_utf8(Enum.map_join(Lists.to_list(parts), to_utf8(separator), &to_utf8/1))
  end

  defp cut(_text, _start, 0), do: ""
  defp cut({:rope, size, _, _, _} = text, 0, size), do: text

  defp cut({:rope, _, _, left, right}, start, count) do
    case size(left) - start do
      room when room >= count -> cut(left, start, count)
      room when room <= 0 -> cut(right, -room, count)
      room -> concat(cut(left, start, room), cut(right, 0, count - room))
    end
  end

  defp cut({:wide, codes}, start, count) do
    case binary_part(codes, 4 * start, 4 * count) do
      <<code::32>> -> letter(code)
      codes -> {:wide, codes}
    end
  end

  defp cut(ascii, start, count), do: binary_part(ascii, start, count)

  defp letter(code) when code < 128, do: <<code>>
  defp letter(code), do: {:wide, <<code::32>>}

  def front(text), do: cut(text, 0, 1)
  def rest(text), do: cut(text, 1, size(text) - 1)

  def char(position, text) do
    cond do
      within?(position, 1, size(text)) -> cut(text, position - 1, 1)
      Numbers.whole?(position) -> Calls.fail("char-range", [position, size(text)])
      true -> Calls.fail("char-fraction", [position, size(text)])
    end
  end

  def substring(text, first, last) do
    {size, last} = {size(text), Numbers.unsigned_zero(last)}
    Numbers.whole?(first) or Calls.fail("substring-fraction", [first, size])
    Numbers.whole?(last) or Calls.fail("substring-fraction", [last, size])
    within?(first, 1, size + 1) or Calls.fail("substring-start", [first, size])
    within?(last, first - 1, size) or Calls.fail("substring-end", [last, size, first])
    cut(text, first - 1, last - first + 1)
  end

  defp within?(n, low, high), do: is_integer(n) and n >= low and n <= high

  def contains?(text, <<byte>>) when byte_size(text) <= @leaf, do: has_byte?(text, byte)
  def contains?(text, sought), do: String.contains?(to_utf8(text), to_utf8(sought))

  defp has_byte?(<<first, rest::binary>>, byte), do: first == byte or has_byte?(rest, byte)
  defp has_byte?("", _byte), do: false

  def begins?(text, prefix) do
    size(prefix) <= size(text) and same?(cut(text, 0, size(prefix)), prefix)
  end

  def split(_text, ""), do: Calls.fail("split-empty")

  def split(text, separator) do
    pieces = :binary.split(to_utf8(text), to_utf8(separator), [:global])
    Lists.from_list(if is_binary(text), do: pieces, else: Enum.map(pieces, &from_utf8/1))
  end

  def decompose(text), do: Lists.from_list(for <<code::utf8 <- to_utf8(text)>>, do: letter(code))

  def code(""), do: Calls.fail("code-of-empty")
  def code(<<code, _::binary>>), do: code
  def code({:wide, <<code::32, _::binary>>}), do: code
  def code({:rope, _, _, left, _}), do: code(left)

  def from_code(:neg_zero), do: letter(0)
  def from_code(code) when code in 0..0xD7FF or code in 0xE000..0x10FFFF, do: letter(code)

  def from_code(code) do
    Calls.fail(if(Numbers.whole?(code), do: "code-range", else: "code-fraction"), [code])
  end

  def compare(a, b) do
    case {to_utf8(a), to_utf8(b)} do
      {same, same} -> 0
      {a, b} -> if a < b, do: -1, else: 1
    end
  end

  def find(text, sought, start) do
    if Numbers.lte(start, size(text) + 1) do
      offset = Numbers.clamp(start, 1, size(text) + 1, &ceil/1) - 1
      if sought == "", do: offset + 1, else: search(text, to_utf8(sought), offset, @leaf)
    else
      0
    end
  end

  # In a window that doubles, so the cost follows the distance and not the whole text.
  defp search(text, sought, offset, window) do
    left = size(text) - offset

    case :binary.split(to_utf8(cut(text, offset, min(window, left))), sought) do
      [before, _] -> offset + size(from_utf8(before)) + 1
      [_] -> if window >= left, do: 0, else: search(text, sought, offset, 2 * window)
    end
  end

  def quick_hash(text), do: mix(to_utf8(text), 0)

  defp mix(<<code::utf8, rest::binary>>, mixed), do: mix(rest, scatter(mixed + code))
  defp mix("", mixed), do: scatter(mixed)
  defp scatter(n), do: n * 1_000_003 &&& 0xFFFFFFFF

  def byte_length(text), do: byte_size(to_utf8(text))
  def hash256(text), do: Base.encode16(:crypto.hash(:sha256, to_utf8(text)), case: :lower)

  # As a string of JSON.
  def quoted(utf8), do: IO.iodata_to_binary([?", for(<<byte <- utf8>>, do: escape(byte)), ?"])

  for {byte, letter} <- Enum.zip(~c"\"\\\b\f\n\r\t", ~c"\"\\bfnrt") do
    defp escape(unquote(byte)), do: [?\\, unquote(letter)]
  end

  defp escape(byte) when byte < 32, do: ["\\u00", Base.encode16(<<byte>>, case: :lower)]
  defp escape(byte), do: byte
end
