let () =
  let counts = Hashtbl.create 16 in
  for each = 1 to int_of_string Sys.argv.(1) do
    let word = "word" ^ string_of_int (each * each mod 100003) in
    let count = Option.value (Hashtbl.find_opt counts word) ~default:0 in
    Hashtbl.replace counts word (count + 1)
  done;
  Printf.printf "%d\n" (Hashtbl.fold (fun _ count sum -> sum + count * count) counts 0)
