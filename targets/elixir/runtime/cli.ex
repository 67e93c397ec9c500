# {{banner}}

defmodule Flang.CLI do
  @moduledoc false
  # The driver: answer requests, one to a line, until the input ends. It reads and writes through
  # ports of its own, which pass bytes as they are and tell why they fail, so it needs `-noinput`.
  alias Flang.{Calls, Requests}

  @max_request_bytes 256 * 1024 * 1024
  @causes %{eacces: "denied", eisdir: "directory", enospc: "full", edquot: "full"}
  # What a shell reports of a process that a closed pipe has ended.
  @closed_pipe_status 141

  def main(module) do
    Process.flag(:trap_exit, true)
    input = Port.open({:fd, 0, 1}, [:in, :binary, :eof])
    output = Port.open({:fd, 0, 1}, [:out, :binary])
    serve(%{program: module.__flang__(), input: input, output: output}, 1, [], 0)
  end

  # The line so far has `size` bytes. Its `pieces` are dropped once it is too long.
  defp serve(%{input: input, output: output} = driver, number, pieces, size) do
    receive do
      {^input, {:data, bytes}} ->
        take(driver, number, pieces, size, :binary.split(bytes, "\n", [:global]))

      {^input, :eof} ->
        answer(driver, number, pieces)
        drain(driver)
        System.halt(0)

      {:EXIT, ^input, reason} ->
        drain(driver)
        give_up_on_stream(driver, "io-read", "subject-input", reason)

      {:EXIT, ^output, reason} ->
        give_up_on_output(driver, reason)
    end
  end

  defp take(driver, number, pieces, size, [piece | others]) do
    size = size + byte_size(piece)
    pieces = if size > @max_request_bytes, do: :too_long, else: [pieces, piece]

    if others == [] do
      serve(driver, number, pieces, size)
    else
      answer(driver, number, pieces)
      take(driver, number + 1, [], 0, others)
    end
  end

  defp answer(driver, _number, :too_long) do
    write(driver, Requests.refusal(failure(driver, fn -> Calls.fail("driver-too-large") end)))
  end

  defp answer(driver, number, pieces) do
    bytes = IO.iodata_to_binary(pieces)

    with {_, valid, _} <- :unicode.characters_to_binary(bytes) do
      drain(driver)
      give_up(driver, fn -> Calls.fail("driver-not-text", [number, byte_size(valid) + 1]) end)
    end

    line = if number == 1, do: String.replace_prefix(bytes, "\u{FEFF}", ""), else: bytes
    if Requests.skip(line) != "", do: write(driver, Requests.answer(driver.program, line))
  end

  defp write(driver, reply), do: send(driver.output, {self(), {:command, [reply, "\n"]}})

  defp drain(%{output: output} = driver) do
    if Port.info(output, :queue_size) != {:queue_size, 0} do
      receive do
        {:EXIT, ^output, reason} -> give_up_on_output(driver, reason)
      after
        1 -> drain(driver)
      end
    end
  end

  defp failure(driver, fail), do: elem(Calls.guarded(driver.program, fail), 1)

  defp give_up_on_output(_driver, :epipe), do: System.halt(@closed_pipe_status)

  defp give_up_on_output(driver, reason) do
    give_up_on_stream(driver, "io-write", "subject-output", reason)
  end

  defp give_up_on_stream(driver, key, subject, reason) do
    cause = "cause-" <> Map.get(@causes, reason, "other")
    give_up(driver, fn -> Calls.fail(key, [Calls.render(subject), Calls.render(cause)]) end)
  end

  defp give_up(driver, fail) do
    %{code: code, message: message} = failure(driver, fail)
    IO.puts(:stderr, [code, ": ", message])
    System.halt(1)
  end
end
