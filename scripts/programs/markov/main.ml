(* Each list has the latest word first. *)
let followers_of words =
  let followers = Hashtbl.create 16 in
  for place = 2 to Array.length words - 1 do
    let key = words.(place - 2) ^ " " ^ words.(place - 1) in
    let known = Option.value (Hashtbl.find_opt followers key) ~default:[] in
    Hashtbl.replace followers key (words.(place) :: known)
  done;
  followers

let written followers first second =
  let text = Buffer.create 16 in
  let rec write before last turn =
    if turn <= 10000 then begin
      let key = before ^ " " ^ last in
      let choices = Option.value (Hashtbl.find_opt followers key) ~default:[ first ] in
      let count = List.length choices in
      let word = List.nth choices (count - 1 - (turn mod count)) in
      Buffer.add_char text ' ';
      Buffer.add_string text word;
      write last word (turn + 1)
    end
  in
  write first second 1;
  Buffer.contents text

let () =
  let sum = ref 0 in
  for seed = 1 to int_of_string Sys.argv.(1) do
    let word each = "w" ^ string_of_int ((each + 1) * (each + 1 + seed) mod 10007 mod 47) in
    let words = Array.init 10000 word in
    sum := !sum + String.length (written (followers_of words) words.(0) words.(1))
  done;
  Printf.printf "%d\n" !sum
