# {{banner}}

defmodule Flang.Tree do
  @moduledoc false
  # The supervisors. In OTP it is a supervisor that gives up, not a child, so a supervision groups
  # its children by strategy. The root owns the table of rescued mailboxes, which ends with it.
  @behaviour Supervisor

  @never 9_007_199_254_740_991

  def start_link(module) do
    Supervisor.start_link(__MODULE__, module, name: module.__system__().root)
  end

  @impl true
  def init(module) do
    %{root: root, tops: tops} = module.__system__()
    table = :ets.whereis(:ets.new(root, [:duplicate_bag, :public, :named_table]))

    children =
      for {kind, name} <- tops do
        child({module, table}, kind, name, if(kind == :process, do: :temporary, else: :permanent))
      end

    Supervisor.init(children, strategy: :one_for_one, max_restarts: 0)
  end

  # A turn is atomic and always ends, while a process that is killed would lose its mailbox.
  defp child({module, table}, :process, name, restart) do
    %{
      id: {:process, name},
      start: {Flang.Server, :start_link, [module, name, table]},
      restart: if(restart == :permanent, do: :transient, else: restart),
      shutdown: :infinity
    }
  end

  defp child({module, _table} = tree, :supervision, name, restart) do
    %{children: children, threshold: threshold} = module.__system__().supervisions[name]

    with_strategy = fn strategy, restart ->
      for {kind, name, ^strategy} <- children, do: child(tree, kind, name, restart)
    end

    groups =
      group(:escalating, with_strategy.(:escalate, :permanent), :permanent, max_restarts: 0) ++
        restarting(with_strategy.(:restart, :permanent), threshold)

    stopping = with_strategy.(:stop, :temporary)
    supervisor({:supervision, name}, groups ++ stopping, restart, max_restarts: 0)
  end

  defp restarting(children, {failures, window, strategy}) when strategy != :restart do
    restart = if strategy == :stop, do: :temporary, else: :permanent
    limits = [max_restarts: failures, max_seconds: div(window + 999, 1000)]
    group(:restarting, children, restart, limits)
  end

  defp restarting(children, _threshold) do
    group(:restarting, children, :permanent, max_restarts: @never, max_seconds: 1)
  end

  defp group(_id, [], _restart, _limits), do: []
  defp group(id, children, restart, limits), do: [supervisor(id, children, restart, limits)]

  defp supervisor(id, children, restart, limits) do
    start = {Supervisor, :start_link, [children, [strategy: :one_for_one] ++ limits]}
    %{id: id, start: start, restart: restart, type: :supervisor}
  end
end
