let rec multiplied groups factor carry =
  match groups with
  | [] when carry = 0 -> []
  | [] -> (carry mod 10000) :: multiplied [] factor (carry / 10000)
  | group :: rest ->
      let product = (group * factor) + carry in
      (product mod 10000) :: multiplied rest factor (product / 10000)

let () =
  let groups = ref [ 1 ] in
  for factor = 1 to int_of_string Sys.argv.(1) do
    groups := multiplied !groups factor 0
  done;
  Printf.printf "%d\n" (List.fold_left ( + ) 0 !groups)
