let vowels word =
  String.fold_left
    (fun count letter -> if String.contains "aeiou" letter then count + 1 else count)
    0 word

let () =
  let sum = ref 0 in
  for each = 1 to int_of_string Sys.argv.(1) do
    Printf.sprintf "parcel %d weighs %d grams today" each (each * 3)
    |> String.split_on_char ' '
    |> List.iter (fun word -> sum := !sum + vowels word)
  done;
  Printf.printf "%d\n" !sum
