let word each = String.sub "abcdefghijk" 0 ((each * each mod 101 mod 11) + 1)
let text = String.concat " " (List.init 10000 (fun at -> word (at + 1)))

let wrapped text width =
  let take (lines, line) word =
    if line = "" then (lines, word)
    else if String.length line + 1 + String.length word <= width then (lines, line ^ " " ^ word)
    else (line :: lines, word)
  in
  let lines, line = List.fold_left take ([], "") (String.split_on_char ' ' text) in
  List.rev (line :: lines)

let () =
  let sum = ref 0 in
  for each = 21 to int_of_string Sys.argv.(1) + 20 do
    let width = (each mod 60) + 20 in
    let slack line = width - String.length line in
    List.iter (fun line -> sum := !sum + (slack line * slack line)) (wrapped text width)
  done;
  Printf.printf "%d\n" !sum
