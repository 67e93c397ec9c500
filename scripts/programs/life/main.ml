let steps = [| 99; 0; 1 |]

let next cells index =
  let row = index / 100 and column = index mod 100 and around = ref 0 in
  for down = 0 to 2 do
    for across = 0 to 2 do
      let start = (row + steps.(down)) mod 100 * 100 in
      around := !around + cells.(start + ((column + steps.(across)) mod 100))
    done
  done;
  if !around = 3 then 1 else if !around = 4 then cells.(index) else 0

let () =
  let cells = ref (Array.init 10000 (fun each -> Bool.to_int (each * each mod 1009 mod 3 = 0))) in
  for _ = 1 to int_of_string Sys.argv.(1) do
    cells := Array.init 10000 (next !cells)
  done;
  Printf.printf "%d\n" (Array.fold_left ( + ) 0 !cells)
