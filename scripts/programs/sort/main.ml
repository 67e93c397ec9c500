type player = { id : int; score : int }

let player id = { id; score = id * id mod 1000003 }

let () =
  List.init (int_of_string Sys.argv.(1)) (fun index -> player (index + 1))
  |> List.stable_sort (fun left right -> Int.compare right.score left.score)
  |> List.fold_left (fun sum player -> (sum * 31 + player.id) mod 1000000007) 0
  |> Printf.printf "%d\n"
