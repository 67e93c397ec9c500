# Execute runs on OTP, and print each outcome as a line of JSON. The argument is a file that lists
# them: `{id, module, givens, trials, is_timed}`. The emitted code knows nothing of this: :sys holds
# the processes while they get their messages, and tracing shows the turns, timers and failures.
defmodule Runs do
  # A turn of the reference takes a millisecond. If the machine stalls for longer than this, timers
  # and windows say nothing about the program, so that trial is repeated, whatever its outcome.
  @longest_stall_ms 40

  def main([path]) do
    :logger.set_primary_config(:level, :none)
    Process.flag(:trap_exit, true)
    Code.ensure_loaded!(Flang.Server)
    1 = :erlang.trace_pattern({Flang.Server, :turn, 2}, true, [:local])
    1 = :erlang.trace_pattern({Flang.Server, :terminate, 2}, true, [:local])
    :erlang.trace_pattern({:erlang, :send_after, :_}, [{:_, [], [{:return_trace}]}], [:local])
    :erlang.trace(:new_processes, true, [:call, :strict_monotonic_timestamp])

    for {id, module, givens, trials, is_timed} <- elem(Code.eval_file(path), 0) do
      Stream.repeatedly(fn -> trial(module, givens) end)
      |> Stream.reject(fn {_, stall} -> is_timed and stall > @longest_stall_ms end)
      |> Stream.take(trials)
      |> Enum.each(fn {outcome, _} -> IO.puts(json(Map.put(outcome, :id, id))) end)
    end
  end

  defp trial(module, givens) do
    %{root: host, processes: processes} = module.__system__()
    {:ok, root} = host.start_link()
    pids = for {name, _} <- processes, do: Process.whereis(host.address(name))
    Enum.each(pids, &:sys.suspend/1)
    for {name, message} <- givens, do: :ok = host.send(name, message)
    began = now()
    for pid <- Enum.shuffle(pids), do: unless_gone(fn -> :sys.resume(pid) end)
    {ending, events, stall} = watch(root, :busy, [], began, 0)
    outcome = outcome(module, ending, Enum.sort_by(events, &elem(&1, tuple_size(&1) - 1)))
    if ending == "quiet", do: Supervisor.stop(root)
    receive do: ({:EXIT, ^root, _} -> traced())
    {outcome, stall}
  end

  defp now, do: System.monotonic_time(:millisecond)

  defp unless_gone(ask) do
    ask.()
  catch
    :exit, _ -> :busy
  end

  # Quiet is two equal observations with no event between them.
  defp watch(root, before, events, since, stall) do
    timers = for {_, _, :return_from, _, timer, _} <- events, do: timer
    is_waiting = Enum.any?(timers, &Process.read_timer/1)
    if is_waiting, do: Process.sleep(1)
    is_over = not Process.alive?(root)
    seen = if is_waiting, do: :busy, else: unless_gone(fn -> idle_below(root) end)
    fresh = traced()
    {events, time} = {fresh ++ events, now()}
    stall = max(stall, time - since)

    cond do
      is_over -> {"escalated", events, stall}
      seen != :busy and seen == before and fresh == [] -> {"quiet", events, stall}
      true -> watch(root, seen, events, time, stall)
    end
  end

  # A process answers only between turns, and a supervisor only between restarts.
  defp idle_below(supervisor) do
    for {_, pid, type, _} when pid != :undefined <- Supervisor.which_children(supervisor) do
      if type == :supervisor, do: idle_below(pid), else: idle(pid)
    end
  end

  defp idle(pid) do
    :sys.get_state(pid, :infinity)
    if Process.info(pid, :message_queue_len) == {:message_queue_len, 0}, do: pid, else: exit(:busy)
  end

  defp traced, do: traced(:erlang.trace_delivered(:all), [])

  defp traced(mark, events) do
    receive do
      {:trace_delivered, :all, ^mark} -> events
      event when elem(event, 0) == :trace_ts -> traced(mark, [event | events])
    end
  end

  defp outcome(module, ending, events) do
    %{root: host, processes: processes} = module.__system__()

    calls =
      for {_, _, :call, {Flang.Server, name, [given, server]}, _} <- events do
        {name, given, server}
      end

    last =
      for {:terminate, _, %{process: process, state: state}} <- calls, into: %{} do
        show = fn -> Flang.Data.to_host(process.show.(state)) end
        {process.name, elem(Flang.Calls.guarded(module.__flang__(), show), 1)}
      end

    living =
      for {name, _} <- processes, {:ok, state} <- [host.state(name)], into: %{}, do: {name, state}

    %{
      ending: ending,
      states: Map.merge(last, living),
      living: Map.keys(living),
      log: for({:turn, _, server} <- calls, do: %{process: server.process.name}),
      failures:
        for {:terminate, %Flang.Error{} = error, server} <- calls do
          %{process: server.process.name, code: error.code, message: error.message}
        end
    }
  end

  defp json(nil), do: "null"
  defp json(text) when is_binary(text), do: Flang.Texts.quoted(text)
  defp json(items) when is_list(items), do: ["[", Enum.map_intersperse(items, ",", &json/1), "]"]
  defp json({name, fields}), do: json(%{variant: to_string(name), fields: fields})

  defp json(%{} = members) do
    member = fn {key, value} -> [json(to_string(key)), ":", json(value)] end
    ["{", Enum.map_intersperse(members, ",", member), "}"]
  end

  defp json(scalar), do: to_string(scalar)
end

Runs.main(System.argv())
