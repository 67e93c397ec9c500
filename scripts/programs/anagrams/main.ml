let word seed =
  String.init ((seed mod 5) + 4) (fun at ->
      let each = at + 1 in
      "etaoinshrdlu".[seed * (seed + each) * each mod 10007 mod 12])

let sorted word =
  String.to_seq word |> List.of_seq |> List.sort Char.compare |> List.to_seq |> String.of_seq

let () =
  let counts = Hashtbl.create 16 in
  for each = 1 to int_of_string Sys.argv.(1) do
    let key = sorted (word each) in
    Hashtbl.replace counts key (1 + Option.value (Hashtbl.find_opt counts key) ~default:0)
  done;
  Printf.printf "%d\n" (Hashtbl.fold (fun _ count sum -> sum + (count * (count - 1) / 2)) counts 0)
