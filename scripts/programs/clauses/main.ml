let clauses_of seed =
  let literal clause each =
    let place = (seed * 510) + ((clause + 1) * 3) + each + 1 in
    let drawn = place * place mod 1000003 * 7919 mod 10007 mod 80 in
    if drawn < 40 then drawn + 1 else 39 - drawn
  in
  List.init 170 (fun clause -> List.init 3 (literal clause))

let assumed clauses literal =
  clauses
  |> List.filter (fun clause -> not (List.memq literal clause))
  |> List.map (List.filter (fun each -> each <> -literal))

let rec can_hold = function
  | [] -> true
  | first :: _ as clauses -> (
      let shorter best each = if List.compare_lengths each best < 0 then each else best in
      match List.fold_left shorter first clauses with
      | [] -> false
      | literal :: _ -> can_hold (assumed clauses literal) || can_hold (assumed clauses (-literal)))

let () =
  let count = ref 0 in
  for seed = 1 to int_of_string Sys.argv.(1) do
    if can_hold (clauses_of seed) then incr count
  done;
  Printf.printf "%d\n" !count
