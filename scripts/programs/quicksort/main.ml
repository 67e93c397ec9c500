let rec sorted : int list -> int list = function
  | [] -> []
  | pivot :: rest ->
      let lesser, others = List.partition (fun each -> each < pivot) rest in
      List.rev_append (List.rev (sorted lesser)) (pivot :: sorted others)

let scattered each = (each * each mod 1000003 * 7919 + each) mod 1000003

let () =
  List.init (int_of_string Sys.argv.(1)) (fun index -> scattered (index + 1))
  |> sorted
  |> List.fold_left (fun sum each -> (sum * 31 + each) mod 1000000007) 0
  |> Printf.printf "%d\n"
