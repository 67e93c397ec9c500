# {{banner}}

defmodule Flang.Error do
  @moduledoc "Why an evaluation failed."
  defexception [:code, :message]
  @type t :: %__MODULE__{code: String.t(), message: String.t()}
end

defmodule Flang.Calls do
  @moduledoc false
  # Failures and limits. While a call runs, its program and its counts are in the dictionary of the
  # calling process. The wording of a failure is in the program's description.

  # A process's stack grows until the whole node dies, so a lifted depth still ends here.
  @deepest 4_000_000
  @keys [:flang_program, :flang_steps, :flang_max_steps, :flang_max_depth, :flang_in_clause]

  @spec guarded(map(), (() -> value)) :: {:ok, value} | {:error, Flang.Error.t()} when value: var
  def guarded(program, work) do
    open(program)
    attempt(work)
  after
    :lists.foreach(&:erlang.erase/1, @keys)
  end

  def open(program), do: :erlang.put(:flang_program, program)
  def program, do: :erlang.get(:flang_program)

  def attempt(work) do
    {:ok, work.()}
  rescue
    error in Flang.Error -> {:error, error}
    SystemLimitError -> {:error, failure("out-of-memory", [])}
  end

  def start(steps, depth) do
    refill(steps)
    Process.put(:flang_max_steps, steps)
    Process.put(:flang_max_depth, if(depth in 1..@deepest, do: depth, else: @deepest + 1))
    set_in_clause(false)
  end

  def refill(steps), do: :erlang.put(:flang_steps, if(steps > 0, do: steps, else: :lifted))

  def render(key, holes \\ []) do
    {_code, wording} = Map.fetch!(program().messages, key)

    Regex.replace(~r/\{(\d)\}/, wording, fn _, digit ->
      case Enum.at(holes, String.to_integer(digit)) do
        hole when is_binary(hole) or is_tuple(hole) -> Flang.Texts.to_utf8(hole)
        number -> Flang.Numbers.text(number)
      end
    end)
  end

  def failure(key, holes) do
    %Flang.Error{code: elem(program().messages[key], 0), message: render(key, holes)}
  end

  @spec fail(String.t(), list()) :: no_return()
  def fail(key, holes \\ []), do: :erlang.error(failure(key, holes))

  def spend_step(0, name, depth) do
    fail("step-limit", [name, Process.get(:flang_max_steps), depth])
  end

  def spend_step(left, _name, _depth), do: :erlang.put(:flang_steps, left - 1)

  def fail_depth(name, depth) do
    limit = Process.get(:flang_max_depth)
    if limit > @deepest, do: fail("host-stack"), else: fail("depth-limit", [name, limit, depth])
  end

  def in_clause?, do: :erlang.get(:flang_in_clause)
  def set_in_clause(value), do: :erlang.put(:flang_in_clause, value)

  # Built at its first use, and then shared by all processes.
  def constant(key, build) do
    with :unbuilt <- :persistent_term.get(key, :unbuilt) do
      :persistent_term.put(key, build.())
      :persistent_term.get(key)
    end
  end
end
