# {{banner}}

defmodule Flang.Numbers do
  @moduledoc false
  # The doubles of IEEE 754, each in one form, so that `===` is flang's equality. A whole one below
  # 2^53 is an integer. The four that the BEAM lacks or confuses are atoms. The rest are floats.
  import Bitwise
  alias Flang.Calls

  @type t :: number() | :nan | :infinity | :neg_infinity | :neg_zero

  @max_whole 9_007_199_254_740_991
  @word_mask 0xFFFFFFFF
  @spaces [0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF] ++
            Enum.concat([9..13, [32], 0x2000..0x200A])

  @compile {:inline, settle: 1}

  defguardp is_safe(n) when n <= @max_whole and n >= -@max_whole
  defguardp are_integers(a, b) when is_integer(a) and is_integer(b)
  defguardp are_finite(a, b) when is_number(a) and is_number(b)

  # A zero comes out positive.
  defp settle(float) when float < 9.007199254740992e15 and float > -9.007199254740992e15 do
    whole = trunc(float)
    if whole == float, do: whole, else: float
  end

  defp settle(float), do: float

  def from_float(float) do
    if <<float::float>> == <<0x80, 0::56>>, do: :neg_zero, else: settle(float)
  end

  defp negate(0), do: :neg_zero
  defp negate(:neg_zero), do: 0
  defp negate(:infinity), do: :neg_infinity
  defp negate(:neg_infinity), do: :infinity
  defp negate(:nan), do: :nan
  defp negate(n), do: -n

  defp negative?(n), do: n in [:neg_zero, :neg_infinity] or (is_number(n) and n < 0)
  defp magnitude(n), do: if(negative?(n), do: negate(n), else: n)
  defp signed(n, a, b), do: if(negative?(a) == negative?(b), do: n, else: negate(n))

  def add(a, b) when are_integers(a, b) and is_safe(a + b), do: a + b

  def add(a, b) when are_finite(a, b) do
    settle(:erlang.float(a) + b)
  catch
    :error, :badarith -> signed(:infinity, a, 1)
  end

  def add(:neg_zero, b), do: b
  def add(a, b) when b == :neg_zero or is_number(b) or a == b, do: a
  def add(a, b), do: if(is_number(a), do: b, else: :nan)

  def sub(a, b) when are_integers(a, b) and is_safe(a - b), do: a - b
  def sub(a, b), do: add(a, negate(b))

  def mul(a, b) when are_integers(a, b) do
    case a * b do
      0 -> signed(0, a, b)
      product when is_safe(product) -> product
      _ -> :erlang.float(a) * b
    end
  end

  def mul(a, b) when are_finite(a, b) do
    with 0 <- settle(a * b), do: signed(0, a, b)
  catch
    :error, :badarith -> signed(:infinity, a, b)
  end

  def mul(a, b) do
    sizes = [magnitude(a), magnitude(b)]

    cond do
      :nan in sizes or (0 in sizes and :infinity in sizes) -> :nan
      0 in sizes -> signed(0, a, b)
      true -> signed(:infinity, a, b)
    end
  end

  def divide(a, b) when are_finite(a, b) and b !== 0 do
    with 0 <- settle(a / b), do: signed(0, a, b)
  catch
    :error, :badarith -> signed(:infinity, a, b)
  end

  def divide(a, b) do
    case {magnitude(a), magnitude(b)} do
      {top, bottom} when top == :nan or bottom == :nan or top == bottom -> :nan
      {top, bottom} when top == 0 or bottom == :infinity -> signed(0, a, b)
      _ -> signed(:infinity, a, b)
    end
  end

  def modulo(a, b) when are_integers(a, b) and a >= 0 and b !== 0, do: rem(a, b)

  def modulo(a, b) when are_finite(a, b) and b !== 0 do
    with 0 <- settle(:math.fmod(a, b)), do: signed(0, a, 1)
  end

  def modulo(a, b) do
    if magnitude(a) in [:nan, :infinity] or magnitude(b) in [:nan, 0], do: :nan, else: a
  end

  def lt(a, b) when are_finite(a, b), do: a < b
  def lt(a, b), do: a != :nan and b != :nan and rank(a) < rank(b)
  def lte(a, b) when are_finite(a, b), do: a <= b
  def lte(a, b), do: a != :nan and b != :nan and rank(a) <= rank(b)
  def gt(a, b) when are_finite(a, b), do: a > b
  def gt(a, b), do: lt(b, a)
  def gte(a, b) when are_finite(a, b), do: a >= b
  def gte(a, b), do: lte(b, a)

  defp rank(:infinity), do: {1, 0}
  defp rank(:neg_infinity), do: {-1, 0}
  defp rank(n), do: {0, unsigned_zero(n)}

  def unsigned_zero(:neg_zero), do: 0
  def unsigned_zero(n), do: n

  def integer?(n), do: is_integer(n) or n == :neg_zero
  def nat?(n), do: (is_integer(n) and n >= 0) or n == :neg_zero
  def whole?(n), do: integer?(n) or (is_float(n) and not is_safe(n))
  def finite?(n), do: is_number(n) or n == :neg_zero

  # The nearest of `low..high`, after rounding. It must not be NaN.
  def clamp(n, low, high, round) do
    cond do
      lte(n, low) -> low
      gte(n, high) -> high
      true -> round.(unsigned_zero(n))
    end
  end

  def round_down(n) when is_float(n) and is_safe(n), do: floor(n)
  def round_down(n), do: n

  def square_root(n) when is_number(n) and n >= 0, do: settle(:math.sqrt(n))
  def square_root(n), do: if(n in [:neg_zero, :infinity], do: n, else: :nan)

  defp word(n), do: if(is_number(n), do: floor(n) &&& @word_mask, else: 0)
  def bit_and(a, b), do: word(a) &&& word(b)
  def bit_or(a, b), do: word(a) ||| word(b)
  def bit_xor(a, b), do: bxor(word(a), word(b))

  # To the left if `direction` is 1, and to the right if it is -1.
  def shift(n, count, direction) do
    if gte(count, 0) and lt(count, 32),
      do: word(n) <<< (direction * word(count)) &&& @word_mask,
      else: 0
  end

  # As ECMAScript writes it.
  def text(n) when is_integer(n), do: Integer.to_string(n)
  def text(:nan), do: "NaN"
  def text(:infinity), do: "Infinity"
  def text(:neg_infinity), do: "-Infinity"
  def text(:neg_zero), do: "0"
  def text(n) when n < 0, do: "-" <> text(-n)

  def text(n) do
    [whole, fraction | exponent] = String.split(Float.to_string(n), [".", "e"])
    digits = String.trim_leading(whole <> fraction, "0")
    point = byte_size(digits) - byte_size(fraction) + String.to_integer(List.first(exponent, "0"))
    digits = String.trim_trailing(digits, "0")

    cond do
      point > 21 or point <= -6 ->
        mantissa = if byte_size(digits) == 1, do: digits, else: pointed(digits, 1)
        "#{mantissa}e#{if point > 0, do: "+"}#{point - 1}"

      point <= 0 ->
        "0." <> String.duplicate("0", -point) <> digits

      point < byte_size(digits) ->
        pointed(digits, point)

      true ->
        String.pad_trailing(digits, point, "0")
    end
  end

  defp pointed(digits, at), do: digits |> String.split_at(at) |> Tuple.to_list() |> Enum.join(".")

  # NaN if the text does not fit.
  def read_numeral(text) do
    case Regex.run(~r/\A([+-]?)(?=\.?\d)(\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?()\z/, text) do
      [_, "-", whole, fraction, exponent, _] -> negate(decimal(whole, fraction, exponent))
      [_, _, whole, fraction, exponent, _] -> decimal(whole, fraction, exponent)
      nil -> :nan
    end
  end

  defp decimal(whole, fraction, exponent) do
    settle(String.to_float("0#{whole}.#{fraction}0e#{if exponent == "", do: 0, else: exponent}"))
  rescue
    ArgumentError -> :infinity
  end

  def read(text) do
    trim = fn codes -> codes |> Enum.drop_while(&(&1 in @spaces)) |> Enum.reverse() end
    codes = String.to_charlist(Flang.Texts.to_utf8(text))
    codes |> trim.() |> trim.() |> List.to_string() |> read_numeral()
  end

  def parse(text) do
    number = read(text)
    if finite?(number), do: number, else: Calls.fail(fault("to-number", number), quoted(text))
  end

  def refusal(text) do
    Flang.Texts.from_utf8(Calls.render(fault("refusal", read(text)), quoted(text)))
  end

  defp fault(area, number), do: area <> if(number == :nan, do: "-malformed", else: "-infinite")
  defp quoted(text), do: [Flang.Texts.quoted(Flang.Texts.to_utf8(text))]
end
