let rec steps value count =
  if value = 1 then count
  else if value mod 2 = 0 then steps (value / 2) (count + 1)
  else steps (value * 3 + 1) (count + 1)

let () =
  let sum = ref 0 in
  for start = 1 to int_of_string Sys.argv.(1) do
    sum := steps start !sum
  done;
  Printf.printf "%d\n" !sum
