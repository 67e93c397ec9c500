# {{banner}}

defmodule Flang.Server do
  @moduledoc false
  # One process of the program. Its state stays in the form that the handler takes.
  #
  # A message that has passed the type check travels as `{table, data}`. The table is the one for
  # rescued mailboxes, which is new with each tree, so nothing else can be taken for such a message.
  # A host casts a plain value, and that is checked here.
  use GenServer
  alias Flang.{Calls, Data, Entry, Lists, Numbers, Texts}

  @compile {:inline, go_on: 1, read_on: 1}

  # `ahead` holds the messages that come before the mailbox: those continued, then those rescued.
  # At the time `next_look` the mailbox is searched for the order of the `parent` to stop.
  defstruct [:process, :state, :table, :parent, :next_look, ahead: []]

  @look_interval_ms 100
  @longest_delay_ms 4_294_967_295
  @normal_reasons ["normal", "норма"]

  # The supervisor itself calls this.
  def start_link(module, name, table) do
    process = module.__system__().processes[name]
    server = %__MODULE__{process: process, table: table, parent: self(), next_look: next_look()}
    GenServer.start_link(__MODULE__, {module, server}, name: process.address)
  end

  @impl true
  def init({module, %{process: process} = server}) do
    Process.flag(:trap_exit, true)
    Calls.open(module.__system__())
    Calls.start(process.budget, Calls.program().limits[:depth])

    case Calls.attempt(process.start) do
      {:ok, state} ->
        ahead = Enum.flat_map(:ets.take(server.table, process.address), &elem(&1, 1))
        {:ok, %{server | state: state, ahead: ahead}, {:continue, :settle}}

      {:error, error} ->
        {:stop, error}
    end
  end

  # Wait until the supervisors above have started all their children, or a first turn could send to
  # one that has no name yet. A busy supervisor does not answer, and may be waiting for us to stop.
  @impl true
  def handle_continue(:settle, %{parent: parent} = server) do
    %{root: root} = Calls.program()
    above = Enum.take_while(Process.get(:"$ancestors"), &(&1 != root)) ++ [root]
    {_, asking} = spawn_monitor(fn -> Enum.each(above, &Supervisor.count_children/1) end)

    receive do
      {:DOWN, ^asking, _, _, _} -> go_on(server)
      {:EXIT, ^parent, reason} -> {:stop, reason, server}
    end
  end

  def handle_continue(:ahead, %{ahead: [message | ahead]} = server) do
    case message do
      {:"$gen_cast", value} -> handle_cast(value, %{server | ahead: ahead})
      checked -> handle_info(checked, %{server | ahead: ahead})
    end
  end

  @impl true
  def handle_info({table, data}, %{table: table} = server), do: turn(data, server)
  # A timer of an earlier tree, or the end of something that a host has linked to this process.
  def handle_info({table, _data}, server) when is_reference(table), do: go_on(server)
  def handle_info({:EXIT, _from, _reason}, server), do: go_on(server)
  def handle_info(other, server), do: drop(other, Calls.render("otp-not-cast"), server)

  @impl true
  def handle_cast(value, server) do
    case Calls.attempt(fn -> admit(server.process, Data.from_host(value)) end) do
      {:ok, data} -> turn(data, server)
      {:error, error} -> drop(value, error.message, server)
    end
  end

  @impl true
  def handle_call(:state, _from, %{process: process, state: state} = server) do
    {:reply, Calls.attempt(fn -> Data.to_host(process.show.(state)) end), server}
  end

  def handle_call(_other, _from, server), do: {:reply, {:error, :unknown_call}, server}

  # The name is kept during the long first round, so that what is sent meanwhile is not lost.
  @impl true
  def terminate(_reason, %{process: %{address: address}, table: table} = server) do
    rescue_mailbox(table, address, server.ahead)
    Process.unregister(address)
    rescue_mailbox(table, address, [])
  rescue
    # The root was killed, and the table went with it.
    ArgumentError -> :ok
  end

  defp rescue_mailbox(table, address, ahead) do
    {:messages, messages} = Process.info(self(), :messages)
    Enum.each(messages, fn _ -> receive do: (_ -> :ok) end)
    unread = for {tag, _} = message when tag in [table, :"$gen_cast"] <- messages, do: message
    :ets.insert(table, {address, ahead ++ unread})
  end

  def admit(process, data), do: Entry.admit_argument(process.handler, process.accepts, data)

  defp drop(message, why, server) do
    :logger.warning(Calls.render("otp-dropped", [server.process.name, inspect(message), why]))
    go_on(server)
  end

  # The order to stop waits behind the whole mailbox, and a `continue` never reads that.
  defp go_on(%{parent: parent} = server) do
    if :erlang.monotonic_time(:millisecond) < server.next_look do
      read_on(server)
    else
      receive do
        {:EXIT, ^parent, reason} -> {:stop, reason, server}
      after
        0 -> read_on(%{server | next_look: next_look()})
      end
    end
  end

  defp next_look, do: :erlang.monotonic_time(:millisecond) + @look_interval_ms

  defp read_on(%{ahead: []} = server), do: {:noreply, server}
  defp read_on(server), do: {:noreply, server, {:continue, :ahead}}

  defp turn(data, %{process: process, state: state} = server) do
    if process.budget > 0, do: Calls.refill(process.budget)

    case Calls.attempt(fn -> process.turn.(state, data) end) do
      {:ok, reply} ->
        actions = Lists.to_list(elem(reply, process.actions_at))
        act(actions, data, :alive, %{server | state: elem(reply, process.state_at)})

      {:error, %{code: "FLANG_RECURSION_LIMIT", message: message}} when process.budget > 0 ->
        {:stop, Calls.failure("turn-budget", [process.name, message]), server}

      {:error, error} ->
        {:stop, error, server}
    end
  end

  # `fate` is `:alive`, or else the reason that the process will exit with.
  defp act([], _data, :alive, server), do: go_on(server)
  defp act([], _data, fate, server), do: {:stop, fate, server}

  defp act([action | actions], data, fate, %{table: table} = server) do
    case Map.fetch!(Calls.program().actions, elem(action, 0)) do
      :continue ->
        act(actions, data, fate, %{server | ahead: [{table, data} | server.ahead]})

      :postpone ->
        send(self(), {table, data})
        act(actions, data, fate, server)

      kind ->
        act(actions, data, perform(kind, action, fate, server), server)
    end
  end

  # A process that has stopped is dead to its own messages too.
  defp perform(:send, {_, recipient, message}, fate, server) do
    deliver(recipient, message, fate, fn address, data ->
      pid = :erlang.whereis(address)
      if is_pid(pid) and (fate == :alive or pid != self()), do: send(pid, {server.table, data})
    end)
  end

  defp perform(:send_after, {_, delay, recipient, message}, fate, server) do
    delay = if delay == :nan, do: 0, else: Numbers.clamp(delay, 0, @longest_delay_ms, &ceil/1)
    deliver(recipient, message, fate, &Process.send_after(&1, {server.table, &2}, delay))
  end

  defp perform(:stop, {_, reason}, fate, _server) do
    cond do
      Texts.to_utf8(reason) not in @normal_reasons -> Calls.failure("turn-stopped", [reason])
      fate == :alive -> :normal
      true -> fate
    end
  end

  # The compiler refuses these, but a host can put one into a message.
  defp perform(kind, _action, fate, _server), do: fail(fate, "otp-no-action", ["#{kind}"])

  defp deliver(recipient, message, fate, post) do
    name = Texts.to_utf8(recipient)

    with %{^name => process} <- Calls.program().processes,
         {:ok, data} <- Calls.attempt(fn -> admit(process, message) end) do
      post.(process.address, data)
      fate
    else
      {:error, _} -> fail(fate, "turn-accepts", [name, inspect(Data.to_host(message))])
      _no_such_process -> fate
    end
  end

  defp fail(%Flang.Error{} = first, _key, _holes), do: first
  defp fail(_fate, key, holes), do: Calls.failure(key, holes)
end
