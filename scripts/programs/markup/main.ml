type node = Words of string | Element of string * int * node list

let texts = [| "fish & chips"; "a plain line of text"; "1 < 2 & 2 < 3" |]
let names = [| "div"; "p"; "li" |]

let rec page id depth =
  if depth = 0 then Words texts.(id mod 3)
  else
    let child each = page ((id * 4) + each) (depth - 1) in
    Element (names.(id mod 3), id, List.map child [ 1; 2; 3; 4 ])

let replaced old fresh text = String.concat fresh (String.split_on_char old text)

let rec written = function
  | Words text -> text |> replaced '&' "&amp;" |> replaced '<' "&lt;"
  | Element (name, id, children) ->
      Printf.sprintf "<%s id=%d>%s</%s>" name id (String.concat "" (List.map written children)) name

let () =
  let sum = ref 0 in
  for seed = 1 to int_of_string Sys.argv.(1) do
    sum := !sum + String.length (written (page seed 6))
  done;
  Printf.printf "%d\n" !sum
