# {{banner}}

defmodule Flang.Processes do
  @moduledoc false
  # A program's description with its processes added, and the ways of a host to reach them.
  alias Flang.{Calls, Data, Server}

  @longest_atom 255

  def describe(module, program, %{processes: processes, supervisions: supervisions} = system) do
    by_name =
      for {process, position} <- Enum.with_index(processes, 1), into: %{} do
        address = registered_name(inspect(module), process.name, position)
        {process.name, Map.put(process, :address, address)}
      end

    all = Enum.map(supervisions, &{:supervision, &1.name})
    all = all ++ Enum.map(processes, &{:process, &1.name})
    listed = for each <- supervisions, {kind, name, _} <- each.children, do: {kind, name}

    Map.merge(program, %{
      actions: system.actions,
      processes: by_name,
      supervisions: Map.new(supervisions, &{&1.name, &1}),
      root: Module.concat(module, "Processes"),
      tops: all -- listed
    })
  end

  # No module has a name of this form, and no two programs in a node have one module.
  defp registered_name(module, name, position) do
    is_short = length(String.to_charlist(module <> name)) < @longest_atom
    String.to_atom(if is_short, do: "#{module}/#{name}", else: "#{module}##{position}")
  end

  def address(module, {name, node}), do: {address(module, name), node}
  def address(module, name), do: find(module.__system__(), name).address

  defp find(program, {name, _node}), do: find(program, name)

  defp find(%{processes: processes} = program, name) do
    with nil <- Map.get(processes, name) do
      holes = [inspect(name), Enum.map_join(Map.keys(processes), ", ", &inspect/1)]
      {:ok, text} = Calls.guarded(program, fn -> Calls.render("otp-unknown", holes) end)
      raise ArgumentError, text
    end
  end

  # Another node may have another build of the program, so it checks the message again.
  def send(module, to, message) do
    program = module.__system__()
    process = find(program, to)
    check = fn -> Server.admit(process, Data.from_host(message)) end

    with {:ok, data} <- Calls.guarded(program, check) do
      case to do
        {_name, node} -> GenServer.cast({process.address, node}, message)
        _name -> send_checked(:erlang.whereis(process.address), program.root, data)
      end
    end
  end

  defp send_checked(pid, root, data) do
    table = :ets.whereis(root)
    if is_pid(pid) and is_reference(table), do: send(pid, {table, data})
    :ok
  end

  def state(module, of, timeout) do
    GenServer.call(address(module, of), :state, timeout)
  catch
    :exit, {reason, {GenServer, :call, _}} -> {:error, reason}
  end
end
