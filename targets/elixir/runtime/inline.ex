# {{banner}}

defmodule Flang.Inline do
  @moduledoc false
  # The BEAM never inlines across modules, and a call costs more than an addition. So arithmetic
  # with a positive integer literal, and the tests of the limits, have their usual case in place.

  @max_whole 9_007_199_254_740_991
  @operators %{add: :+, sub: :-, mul: :*, divide: :div, modulo: :rem}

  defmacro add(a, b), do: arithmetic(:add, a, b, quote(do: n <= unquote(@max_whole) - unquote(b)))
  defmacro sub(a, b), do: arithmetic(:sub, a, b, quote(do: n >= unquote(b) - unquote(@max_whole)))
  defmacro divide(a, b), do: arithmetic(:divide, a, b, quote(do: rem(n, unquote(b)) === 0))
  defmacro modulo(a, b), do: arithmetic(:modulo, a, b, quote(do: n >= 0))

  defmacro mul(a, b) do
    arithmetic(:mul, a, b, quote(do: n >= 0 and n <= div(unquote(@max_whole), unquote(b))))
  end

  # `exact` tells whether the operator on integers gives the value for the integer `n`.
  defp arithmetic(name, a, b, exact) when is_integer(b) and b > 0 do
    quote generated: true do
      case unquote(a) do
        n when is_integer(n) and unquote(exact) -> :erlang.unquote(@operators[name])(n, unquote(b))
        n -> Flang.Numbers.unquote(name)(n, unquote(b))
      end
    end
  end

  defp arithmetic(name, a, b, _exact) do
    quote(do: Flang.Numbers.unquote(name)(unquote(a), unquote(b)))
  end

  defmacro count_step(name, depth) do
    quote generated: true do
      with left when left !== :lifted <- :erlang.get(:flang_steps) do
        Flang.Calls.spend_step(left, unquote(name), unquote(whole(depth)))
      end
    end
  end

  defmacro check_depth(name, depth) do
    quote generated: true do
      if unquote(whole(depth)) > :erlang.get(:flang_max_depth) do
        Flang.Calls.fail_depth(unquote(name), unquote(whole(depth)))
      end
    end
  end

  # A depth is always a small integer.
  defp whole({{:., _, [_, :add]}, _, [a, b]}), do: quote(do: unquote(a) + unquote(b))
  defp whole(depth), do: depth
end
