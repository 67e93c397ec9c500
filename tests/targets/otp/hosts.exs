# What a host can do to emitted processes, and what it sees of them.
Logger.configure(truncate: 2000)
ExUnit.start(capture_log: true, timeout: 300_000, assert_receive_timeout: 60_000, seed: 0)

defmodule HostTest do
  use ExUnit.Case
  import ExUnit.CaptureLog
  alias Edges.Processes, as: Edges

  @thinker ~S(Thinker "#{1}" \ 🙂)
  @crash {:Crash, %{}}

  setup do
    children = [{Agent, fn -> :host end}, Edges]
    start = {Supervisor, :start_link, [children, [strategy: :one_for_one]]}
    %{host: start_supervised!(%{id: :host, start: start, type: :supervisor})}
  end

  defp note(n), do: {:Note, %{n: n}}
  defp pid(name), do: Process.whereis(Edges.address(name))
  defp tell(name, messages), do: for(message <- messages, do: :ok = Edges.send(name, message))

  defp seen(name) do
    case Edges.state(name, :infinity) do
      {:ok, %{seen: seen}} -> seen
      {:error, _restarting} -> seen(name)
    end
  end

  defp until(holds), do: holds.() || until(holds)

  # All the messages are in the mailbox before the first turn. Gives the reason of the exit.
  defp failure(name, messages) do
    monitor = Process.monitor(pid(name))
    :sys.suspend(pid(name))
    tell(name, messages)
    :sys.resume(pid(name))
    assert_receive {:DOWN, ^monitor, _, _, reason}
    reason
  end

  test "the host's supervisor restarts a tree whose failure reached the top", %{host: host} do
    [{Edges, tree, :supervisor, _}, agent] = Supervisor.which_children(host)
    monitor = Process.monitor(tree)
    tell("Ann", [note(1)])
    failure("Fatal", [@crash, @crash, note(2)])
    assert_receive {:DOWN, ^monitor, _, _, :shutdown}
    assert {seen("Ann"), seen("Fatal")} == {[], []}
    assert agent in Supervisor.which_children(host)
  end

  test "a failure carries its code and message" do
    assert failure("Ann", [@crash]) == %Flang.Error{code: "FLANG_STOPPED", message: "told to"}
    assert %{code: "FLANG_RECURSION_LIMIT"} = failure("Once", [{:Dive, %{}}])
    assert Edges.state("Once") == {:error, :noproc}
    assert Edges.send("Once", note(1)) == :ok
  end

  test "a budget is for one turn, and its end harms nobody else" do
    tell("Ann", [note(1)])
    messages = Enum.map(1..60, &note/1) ++ [{:Loop, %{}}, note(0), {:Dive, %{}}, note(61)]
    assert %{code: "FLANG_BUDGET_EXHAUSTED", message: message} = failure(@thinker, messages)
    assert message =~ "«Think» used up the step limit (50)"
    assert {seen(@thinker), seen("Ann")} == {[61], [1]}
  end

  test "rescued messages come before new ones, through any number of crashes" do
    # While a supervisor above does not answer, the successor takes no turn.
    assert seen("Ann") == []
    :sys.suspend(Edges)
    failure("Ann", [@crash, note(0), @crash | Enum.map(1..5000, &note/1)])
    until(fn -> pid("Ann") end)
    tell("Ann", [note(5001)])
    :sys.resume(Edges)
    assert seen("Ann") == Enum.to_list(1..5001)
  end

  test "a host's casts are rescued too" do
    :sys.suspend(pid("Ann"))
    for message <- [@crash, note(1), :junk, note(2)], do: GenServer.cast(pid("Ann"), message)
    :sys.resume(pid("Ann"))
    assert seen("Ann") == [1, 2]
  end

  test "a process that only continues is restarted with its neighbour, and can be stopped" do
    spinning = pid("Cy")
    tell("Cy", [{:"Carry out", %{orders: [{:continue, %{}}]}}])
    assert Edges.state("Cy", 10) == {:error, :timeout}
    failure("Bob", [@crash])
    until(fn -> pid("Cy") not in [spinning, nil] end)
    assert Edges.state("Cy", 10) == {:error, :timeout}
    stop_supervised!(:host)
  end

  test "a message of another type is refused, and a process that is not declared" do
    for bad <- [note(-1), {:Note, %{}}, {:Nope, %{}}, %{n: 1}, self(), <<255>>, [1 | 2]] do
      assert {:error, %Flang.Error{code: "FLANG_TYPE"}} = Edges.send("Ann", bad)
    end

    assert_raise ArgumentError, ~r/no process "Anne".*"Ann", "Bob"/, fn -> Edges.state("Anne") end
    assert {:error, {:nodedown, _}} = Edges.state({"Ann", :"nobody@127.0.0.1"})
  end

  test "strays change nothing" do
    ann = pid("Ann")
    tell("Ann", [note(1)])

    log =
      capture_log(fn ->
        GenServer.cast(ann, note("two"))
        for stray <- [note(2), :timeout, {make_ref(), :late}, {nil, 3}], do: send(ann, stray)
        {_, linked} = spawn_monitor(fn -> Process.link(ann) && exit(:boom) end)
        assert_receive {:DOWN, ^linked, _, _, :boom}
        assert GenServer.call(ann, :what) == {:error, :unknown_call}
      end)

    tell("Ann", [note(3)])
    assert {seen("Ann"), pid("Ann")} == {[1, 3], ann}
    assert log =~ ~s(process «Ann» dropped the message {:Note, %{n: "two"}}: function «Obey»)
    assert log =~ "dropped the message :timeout"
  end

  test "a message may hold a function value or an action" do
    tell("Ann", [{:Apply, %{change: {:Twice, %{}}}}])
    assert seen("Ann") == [42]
    birth = {:spawn, %{kind: "Ann", name: "Al", message: note(1)}}
    assert %{code: "FLANG_NO_SCHEDULER"} = failure("Ann", [{:"Carry out", %{orders: [birth]}}])
  end

  test "any number is a delay, and a timer reaches a restarted process" do
    delays = Enum.with_index([:infinity, 1.0e300, :nan, -5, :neg_infinity, -0.0, 0.5])
    failure("Ann", [@crash | for({delay, n} <- delays, do: {:Remind, %{delay: delay, n: n}})])
    until(fn -> length(seen("Ann")) == 5 end)
    assert Enum.sort(seen("Ann")) == [2, 3, 4, 5, 6]
  end

  test "a tree that stops leaves nothing, and the next hears nothing of it" do
    stop_supervised!(:host)
    before = {Process.registered(), :ets.all()}
    start_supervised!(Edges)
    failure("Once", [@crash, note(1)])
    :sys.suspend(pid("Ann"))
    tell("Ann", [note(2)])
    {:messages, [as_a_timer_would_send]} = Process.info(pid("Ann"), :messages)
    stop_supervised!(Edges)
    assert {Process.registered() -- elem(before, 0), :ets.all() -- elem(before, 1)} == {[], []}
    start_supervised!(Edges)
    send(pid("Ann"), as_a_timer_would_send)
    assert {seen("Ann"), seen("Once")} == {[], []}
  end

  test "names belong to their program" do
    for name <- [:Ann, Ann, Elixir.Edges.Ann] do
      start_supervised!(%{id: name, start: {Agent, :start_link, [fn -> 0 end, [name: name]]}})
    end

    start_supervised!(Namesake.Processes)
    long = String.duplicate("я", 300)
    :ok = Namesake.Processes.send("Ann", %{value: 1})
    :ok = Namesake.Processes.send(long, %{value: 2})
    assert Namesake.Processes.state("Ann") == {:ok, %{value: 1}}
    assert Namesake.Processes.state(long) == {:ok, %{value: 2}}
    assert seen("Ann") == []
    assert {:error, {:already_started, _}} = Edges.start_link()
  end
end
