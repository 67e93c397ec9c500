# Send to a process of examples/processes/bakery.flang that runs on another node.
oven = {"Left", :"bakery@127.0.0.1"}

:ok = Bakery.Processes.send(oven, {:Bake, %{loaves: 4}})
:ok = Bakery.Processes.send(oven, {:Bake, %{loaves: 3}})

{:error, error} = Bakery.Processes.send(oven, {:Bake, %{loaves: "many"}})
IO.puts("#{error.code}: #{error.message}")

{:ok, %{loaves: loaves}} = Bakery.Processes.state(oven)
IO.puts("the left oven has baked #{loaves}")
