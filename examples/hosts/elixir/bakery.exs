# Start the processes of examples/processes/bakery.flang, as an application's start/2 would.
{:ok, supervisor} = Supervisor.start_link([Bakery.Processes], strategy: :one_for_one)

# The tree outlives this script.
Process.unlink(supervisor)
IO.puts("the bakery is open")
